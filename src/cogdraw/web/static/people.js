// Participants, and one participant's drawings side by side. Printed, that is the report.
import { api, badge, field, h, measures, named, picture, row, study } from "./parts.js";

const PRINTED_VISITS = 4;
const SOURCES = { machine: "machine", human: "rated", settled: "settled", disputed: "disputed", unreviewed: "not confirmed", error: "" };

export async function peopleView() {
  const list = h("ul", { className: "people" });
  const search = h("input", { type: "search", name: "search", autocomplete: "off" });
  async function find() {
    const containing = search.value;
    const found = await api("GET", "participants", { containing });
    if (containing !== search.value) return;
    const item = ({ participant, drawings, waiting }) =>
      h("li", {}, h("a", { href: `#person/${encodeURIComponent(participant)}` }, h("bdi", {}, participant)),
        h("small", {}, `${drawings} drawing${drawings === 1 ? "" : "s"}${waiting ? `, ${waiting} waiting` : ""}`));
    list.replaceChildren(...(found.length ? found.map(item) : [h("li", {}, "Nobody found")]));
  }
  search.oninput = find;
  await find();
  return h("section", {}, h("p", { className: "controls" }, field("Find a participant", search)), list);
}

function cell(drawing) {
  const finals = study.tests[drawing.test].totals.filter((scale) => scale in drawing.finals).map((scale) => {
    const { score, source } = drawing.finals[scale];
    return row(named(scale), h("b", {}, String(score ?? "–")), h("small", {}, SOURCES[source]));
  });
  // The machine's reasons and measures stand only where nobody has overruled it.
  const upheld = Object.entries(drawing.machine.suggested).every(([scale, score]) => drawing.finals[scale].score === score);
  const faults = [...new Set(drawing.machine.scores.flatMap((score) => score.reasons))].join("; ");
  const kind = drawing.pictures.includes("plain") ? (upheld ? "evidence" : "plain") : "";
  return h("div", { className: "cell" },
    h("a", { href: `#review/${drawing.id}` }, picture(drawing, kind)),
    drawing.state !== "ok" && badge(drawing.state),
    drawing.replaced_by !== null && h("small", {}, "Replaced by a later scan"),
    h("table", {}, finals, upheld && measures(drawing)),
    upheld && faults && h("small", { className: "faults" }, faults));
}

/** With dots the day comes first. With slashes only the year is sure, so within it the order of adding stands. */
const yearFirst = (visit) => visit.replace(/^(\d\d?)\.(\d\d?)\.(\d{4})/, "$3-$2-$1").replace(/^\d\d?[/-]\d\d?[/-](\d{4})/, "$1");

const DAYS = { d: 1, w: 7, m: 30.4, y: 365.25 };

const stage = (visit) => (/^scr/i.test(visit) ? 0 : /^(base|bl\b|enrol|initial)/i.test(visit) ? 1 : 2);

function days(visit) {
  const [, count, unit] = visit.match(/^(\d+(?:\.\d+)?)[ -]?([dwmy])(?:ays?|eeks?|onths?|ears?|o|k|r)?$/i) ?? [];
  const [, first, number] = visit.match(/^([dwmy])(?:ay|eek|onth|ear)?[ -]?(\d+)$/i) ?? [];
  return (count ?? number) * DAYS[(unit ?? first)?.toLowerCase()];
}

/** A baseline comes first, and "6 months" before "1 year" if every later visit is such a span. */
function inOrder(visits) {
  const spans = visits.every((visit) => stage(visit) < 2 || days(visit) >= 0);
  const byName = (a, b) => yearFirst(a).localeCompare(yearFirst(b), undefined, { numeric: true });
  return visits.sort((a, b) => stage(a) - stage(b) || (spans && days(a) - days(b)) || byName(a, b));
}

/** Only a cell's first drawing is printed, and that must not be a cover, a blank page or a scan since replaced. */
const worth = (drawing) =>
  drawing.replaced_by ? -1 : Object.values(drawing.finals).some(({ score }) => score !== null) ? 2 : Number(drawing.state !== "rated" && drawing.pictures.includes("plain"));

export async function personView(name) {
  const drawings = await api("GET", "participant", { name });
  const visitOf = (drawing) => drawing.visit ?? drawing.added_at.slice(0, 10);
  const visits = inOrder([...new Set(drawings.map(visitOf))]);
  const tests = Object.keys(study.tests).filter((test) => drawings.some((drawing) => drawing.test === test));
  const earlier = (index) => ({ className: index < visits.length - PRINTED_VISITS ? "unprinted" : "" });
  const cells = (test, visit) => drawings.filter((d) => d.test === test && visitOf(d) === visit).reverse().sort((a, b) => worth(b) - worth(a)).map(cell);

  async function remove() {
    if (prompt("This removes every drawing, score and rating of this participant, for good. Type their identifier to go on.") !== name) return;
    await api("DELETE", "participant", { name });
    location.hash = "people";
  }

  return h("section", { className: "report" },
    h("h1", {}, "Participant ", h("bdi", {}, name)),
    h("p", { className: "controls unprinted" },
      h("button", { className: "main", onclick: () => print() }, "Print the report"),
      h("button", { onclick: remove }, "Remove this participant")),
    drawings.length === 0 && h("p", {}, "No drawings yet."),
    h("div", { className: "scroll" }, h("table", { className: "visits" },
      h("tr", {}, visits.map((visit, index) => h("th", earlier(index), "Visit ", h("bdi", {}, visit)))),
      tests.map((test) => h("tr", {}, visits.map((visit, index) => h("td", earlier(index), cells(test, visit))))))),
    h("p", { className: "notice" }, h("b", {}, "This is a scoring aid, not a diagnosis. "),
      `cogdraw ${study.version}, ${new Date().toLocaleDateString(undefined, { dateStyle: "long" })}. `,
      h("span", { className: "printed" }, `It shows the latest scored drawing of each test at up to ${PRINTED_VISITS} visits.`)));
}
