// One participant: their scores over time, and each visit's drawings. Printed, this is the report.
import { boxDrawing } from "./boxing.js";
import { card, fileOf, points } from "./card.js";
import { api, ask, button, counted, day, download, empty, field, given, go, h, isBlind, link, recall, remember, study, textInput, titled } from "./parts.js";
import { processSummary, replay } from "./replay.js";
import { trend } from "./trend.js";

const AFTER_A_FRAME_MS = 50;
/** What is left to do once the view is there, one thing after another. */
let pending;

const decoded = (part) => Promise.all([...(part?.querySelectorAll("img") ?? [])].map((image) => image.decode().catch(() => {})));

function addTo(participant, visit) {
  remember("add", { ...recall("add", {}), participant, visit: visit ?? "", pattern: "" });
  go("#add");
}

async function withdraw(name) {
  const typed = textInput("identifier", "", { required: true });
  const remove = () => (typed.value.trim() === name ? api("DELETE", "participant", { name }) : Promise.reject(new Error("That is not their identifier.")));
  const text = h("p", {}, "Every drawing, score and rating of theirs is removed for good, and their files are kept out from now on.");
  if (await ask(["Withdraw ", given(name), " from the study?"], [text, field("Type their identifier to go on", typed)], [["Withdraw them", remove]], "danger")) go("#people");
}

/** With a `section`, only that visit's drawings are printed. */
async function printReport(section) {
  const report = document.querySelector(".report");
  // Adding the earlier visits may itself leave more to do.
  await pending.then(() => pending);
  await decoded(report);
  for (const one of report.querySelectorAll(".visit")) one.classList.toggle("unprinted", Boolean(section) && one !== section);
  addEventListener("afterprint", () => report.querySelectorAll(".visit").forEach((one) => one.classList.remove("unprinted")), { once: true });
  print();
}

function chartNote(note) {
  const copy = button("Copy", async () => (await navigator.clipboard.writeText(note), (copy.textContent = "Copied")), "small");
  return h("div", { className: "chart-note" }, h("div", { className: "titled" }, h("h3", {}, "Note for the chart"), copy), h("p", {}, note));
}

function lacking(visit, items, drawings) {
  const absent = Object.keys(items).filter((item) => !visit.drawings[item].length);
  const near = drawings.find(({ pictures }) => pictures.includes("page"));
  const onPaper = absent.find((item) => study.tests[item.split("-")[0]].takes_pictures);
  const find = async () => (await boxDrawing(near, { item: onPaper })) && go();
  return absent.length > 0 && h("p", { className: "lacking" }, `Missing at this visit: ${absent.map((item) => items[item]).join(", ")}. `,
    near && onPaper && button("Find one on its pages", find, "quiet small"));
}

/** On the screen it can be played back. A drawing that has scores is printed with how it was made, too. */
function recording(drawing, signal) {
  const summary = h("div", { className: "printed" });
  if (drawing.machine && study.tests[drawing.test].totals.length) {
    pending = pending.then(async () => signal.aborted || summary.append((await processSummary(drawing)) ?? ""));
  }
  return h("div", { className: "recording" }, h("h3", {}, `${drawing.title}: how it was drawn`), replay(drawing, isBlind()), summary);
}

function visitSection(visit, { participant, items }, signal) {
  const drawings = Object.values(visit.drawings).flat();
  const section = h("section", { className: "visit" },
    h("div", { className: "titled" },
      h("h2", {}, visit.name === null ? "Visit not known" : ["Visit ", given(visit.name)], h("span", { className: "printed" }, " · ", given(participant)),
        h("small", {}, visit.name === null ? drawings[0] && fileOf({ file: drawings[0].file }) : visit.date && day(new Date(`${visit.date}T12:00`)))),
      h("div", { className: "controls" },
        visit.totals.map((total) => h("span", { className: "total" }, `${total.title} `, points(total))),
        visit.name !== null && button("Add to this visit", () => addTo(participant, visit.name), "quiet"),
        !isBlind() && button("Print this visit", () => printReport(section)))),
    h("div", { className: "cards" }, drawings.map((one) => card(one))),
    lacking(visit, items, drawings),
    visit.replaced.length > 0 && h("p", { className: "said unprinted" }, "Replaced, and no longer counted: ",
      visit.replaced.map((id, index) => [index > 0 && ", ", link(`drawing ${id}`, `#review/${id}`)])),
    drawings.filter(({ recorded, unreadable }) => recorded && !unreadable).map((one) => recording(one, signal)),
    visit.note && chartNote(visit.note));
  return section;
}

export async function personView(name, signal) {
  const history = await api("GET", "participant/history", { name });
  const { participant, visits, left_out, sure } = history;
  const title = ["Participant ", given(participant)];
  if (!visits.length) return [titled(title), empty("There is no drawing of this participant", button("Add drawings", () => addTo(participant), "main"))];
  pending = new Promise((shown) => addEventListener("viewshown", shown, { once: true }));
  // Where the table is wider than the screen, the latest visits are the ones to see.
  const overTime = h("div", { className: "scroll" }, !isBlind() && trend(history));
  pending.then(() => (overTime.scrollLeft = overTime.scrollWidth));
  const [named, unnamed] = [visits.filter((visit) => visit.name !== null), visits.filter((visit) => visit.name === null)];
  const [latest, ...others] = [...named.reverse(), ...unnamed];
  const earlier = h("div");
  // They lie below the edge of the screen, and their pictures would hold up those of the latest visit.
  pending = pending.then(() => decoded(document.querySelector(".report")))
    .then(() => new Promise((drawn) => setTimeout(drawn, AFTER_A_FRAME_MS)))
    .then(() => signal.aborted || earlier.append(...others.map((visit) => visitSection(visit, history, signal))));
  return h("div", { className: "report" },
    titled(title, button("Add a visit", () => addTo(participant)), !isBlind() && button("Print the report", () => printReport(), "main")),
    !sure && h("p", { className: "doubts" }, "The order of these visits is not certain. Give every visit a date, and say under ", link("Settings", "#settings"), " whether the day or the month comes first."),
    left_out > 0 && h("p", { className: "doubts" }, `This leaves out the first ${counted(left_out, "visit")}. An export has them all.`),
    !isBlind() && visits.length > 1 && h("section", { className: "over-time" }, h("h2", {}, "Scores over time"), overTime),
    visitSection(latest, history, signal), earlier,
    h("p", { className: "said" }, h("b", {}, "This is a scoring aid, not a diagnosis. "), `cogdraw ${study.version}, ${day(new Date())}.`),
    h("p", { className: "controls" }, button("Download their pictures and recordings", () => download("GET", "originals.zip", { participant }), "quiet"),
      button("Withdraw this participant", () => withdraw(participant), "quiet danger")));
}
