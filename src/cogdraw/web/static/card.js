// How a drawing is shown wherever it is not being rated: its picture, its final scores, and their reasons.
import { given, h, link, moment, sentence, study } from "./parts.js";

const STATES = { ok: "Machine score", review: "To review", rated: "Rated", disputed: "Raters disagree", error: "Unreadable", replaced: "Replaced", absent: "Not found" };
const WITHHELD = { unreviewed: "to review", disputed: "disputed" };

export const titleOf = (drawing, column) => study.tests[drawing.test].titles[column];
export const personLink = (participant) => `#person/${encodeURIComponent(participant)}`;
export const fileOf = ({ file, page }) => given(page > 1 ? `${file}, page ${page}` : file);
export const whose = ({ participant, visit }) => [participant === null ? "No participant" : given(participant), visit && [", visit ", given(visit)]];
export const askedOf = (drawing) => Object.entries(drawing.asked).filter(([, value]) => value).map(([title, value]) => `${title}: ${value}`).join(". ");

export const badge = ({ state, question }) =>
  question ? h("span", { className: "badge review" }, "Open question") : state && h("span", { className: `badge ${state}` }, STATES[state]);

/** The machine's marks are left off a drawing that a person has read otherwise. */
export function picture(drawing, kind = drawing.state === "rated" && !drawing.upheld ? drawing.pictures.find((one) => one !== "evidence") : drawing.pictures[0]) {
  if (!kind) return h("p", { className: "nothing" }, "No picture");
  // A drawing that is scored again keeps its number, and a browser would show its old picture.
  const src = `/api/drawings/${drawing.id}/pictures/${kind}?as=${encodeURIComponent([drawing.scored_at, drawing.box])}`;
  return h("img", { src, alt: kind === "page" ? "The whole page" : `${drawing.title}${kind === "evidence" ? ", with the machine's marks" : ""}` });
}

export const legend = (test) =>
  h("ul", { className: "legend" }, Object.entries(study.tests[test].legend).map(([role, meaning]) => h("li", { className: role }, meaning)));

export const points = ({ points, out_of, source }) =>
  points === null ? h("span", { className: `withheld ${source}` }, WITHHELD[source] ?? "not scored") : h("span", { className: "points" }, h("b", {}, String(points)), `/${out_of}`);

/** Each measure that has a value, with its title. */
export const measuresOf = ({ test, machine }) =>
  study.tests[test].measures.filter((column) => (machine.columns[column] ?? null) !== null).map((column) => [study.tests[test].titles[column], String(machine.columns[column])]);

export const facts = (pairs) => pairs.length > 0 && h("dl", {}, pairs.map(([title, value]) => h("div", {}, h("dt", {}, title), h("dd", {}, value))));

export const doubts = ({ machine, state }) =>
  state === "review" && machine.doubts.length > 0 && h("ul", { className: "doubts" }, machine.doubts.map((doubt) => h("li", {}, sentence(doubt))));

/** A total names the parts that lost their point, and reasons that another scale has given are not repeated. */
function why(drawing, { column, reasons }) {
  const first = drawing.summary.find((line) => line.reasons.join() === reasons.join());
  const lost = (study.tests[drawing.test].parts[column] ?? []).filter((part) => drawing.finals[part]?.score === 0);
  const said = reasons.length > 0 && sentence(first.column === column ? reasons.join("; ") : `as for ${first.title}`);
  return [lost.length > 0 && `No point for ${lost.map((part) => titleOf(drawing, part)).join(" or ")}.`, said].filter(Boolean).join(" ");
}

function scores(drawing) {
  return drawing.summary.filter(({ column }) => column in drawing.machine.columns).map((line) => {
    const suggested = line.source === "unreviewed" && drawing.machine.columns[line.column];
    return h("li", {}, h("span", {}, line.title), points(line), h("small", {}, why(drawing, line)),
      Number.isInteger(suggested) && h("small", { className: "unprinted" }, `The machine suggests ${suggested}/${line.out_of}.`));
  });
}

function signed(drawing) {
  const raters = [...new Set(drawing.summary.flatMap((line) => line.raters))];
  const standing = drawing.ratings.filter((rating) => !rating.withdrawn_at);
  const byMachine = Object.values(drawing.finals).some(({ source }) => source === "machine");
  if (!raters.length) return byMachine && h("p", { className: "said printed" }, "Machine score, not checked by a person.");
  return h("p", { className: "said" }, "Rated by ", given(raters.join(" and ")), byMachine && ", and in part by the machine", `, ${moment(standing.at(-1).rated_at)}.`,
    standing.filter(({ note }) => note).map(({ note }) => [" ", h("q", {}, given(note))]));
}

export function card(drawing, ...more) {
  const address = `#review/${drawing.id}`;
  const stands = drawing.machine && (drawing.upheld || drawing.state === "review");
  return h("article", { className: "card" },
    h("a", { href: address, className: "thumb", title: "Open it to confirm or correct" }, picture(drawing)),
    h("div", {},
      h("h3", {}, link(drawing.title, address), badge(drawing)),
      askedOf(drawing) && h("p", { className: "said" }, askedOf(drawing)),
      drawing.unreadable ? h("p", { className: "refusal" }, sentence(drawing.unreadable)) : drawing.machine && [
        doubts(drawing), h("ul", { className: "scores" }, scores(drawing)), stands && facts(measuresOf(drawing)), signed(drawing)],
      more));
}
