// The Export tab.
import { button, checkbox, complain, countWaiting, counted, download, empty, field, fill, h, link, option, study, textInput, tick, titled } from "./parts.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", sav: "SPSS", dta: "Stata", jsonl: "JSON Lines" };

/** A button that fetches a file, and says in `said` what that leaves out. */
const fetching = (text, said, request, className) => button(text, async ({ target }) => {
  complain("");
  target.disabled = true;
  fill(said, h("p", { className: "said" }, "Preparing the file…"));
  const leftOut = await download(...request()).finally(() => ((target.disabled = false), fill(said)));
  fill(said, leftOut.map((sentence) => h("p", { className: "doubts" }, sentence)));
}, className);

export function exportView() {
  if (!Object.keys(study.counts).length) return [titled("Export"), empty("There is nothing to export yet", link("Add drawings", "#add", "button main"))];
  const [ofTable, ofRedcap, ofPictures] = [h("div", { role: "status" }), h("div", { role: "status" }), h("div", { role: "status" })];
  const [measures, events] = [checkbox("measures", false), checkbox("events", false)];
  const [record, names] = [textInput("record_field", "record_id"), h("input", { type: "file", name: "fields" })];
  const eventNames = h("textarea", { name: "event", rows: 2, placeholder: "1=baseline_arm_1\n2=year_1_arm_1" });
  const forVisits = [tick(measures, "Add the main measures, such as times and areas"), field("Your own field names", names, "A table with the columns “column” and “field”. The codebook is a start for one.")];
  const forEvents = field("Events that are not named as their visits are", eventNames);
  const byVisit = () => view.querySelector("[name=rows]:checked").value === "visit";
  const shape = () => ({ by_visit: byVisit(), measures: measures.checked });
  const redcap = () => ["POST", "redcap.zip",
    { ...shape(), record_field: record.value.trim(), events: events.checked, event: events.checked ? eventNames.value.split("\n").map((line) => line.trim()) : [] },
    (byVisit() && names.files[0]) || undefined];

  function update() {
    for (const one of forVisits) one.hidden = !byVisit();
    forEvents.hidden = !events.checked;
  }
  const view = h("div", { className: "narrow", onchange: update }, titled("Export"),
    countWaiting() > 0 && h("p", { className: "doubts" }, "Still to review: ", link(counted(countWaiting(), "drawing"), "#review"), ". A doubtful or disputed score is exported empty."),
    study.questions > 0 && h("p", { className: "doubts" }, "Still to answer: ", link(counted(study.questions, "question"), "#questions"), ". The drawings concerned count for no visit."),
    h("section", {}, h("h2", {}, "A table of final scores"),
      h("fieldset", { ariaLabel: "Rows" },
        option("rows", "visit", true, "One row for each visit", "Each final score, and whether a person or the machine gave it."),
        option("rows", "drawing", false, "One row for each drawing", "The same, with every measure, the reasons, the raters and their notes.")),
      forVisits[0],
      h("p", { className: "controls" }, Object.entries(FORMATS).map(([suffix, text], index) => fetching(text, ofTable, () => ["GET", `export.${suffix}`, shape()], index ? "" : "main")),
        fetching("Codebook", ofTable, () => ["GET", "export.csv", { ...shape(), codebook: true }], "quiet")), ofTable),
    h("section", { className: "stack" }, h("h2", {}, "REDCap"),
      h("p", { className: "said" }, "A file for the Data Import Tool, with the rows chosen above, and the instruments to add once. Rows for drawings need repeating instruments."),
      field("The project's first field", record), tick(events, "The project has an event for each visit"), forEvents, forVisits[1],
      h("p", { className: "controls" }, fetching("Download for REDCap", ofRedcap, redcap)), ofRedcap),
    h("section", {}, h("h2", {}, "Pictures and recordings"),
      h("p", { className: "said" }, "Every page that the study holds, in a folder for each participant. A page may have a name written on it."),
      h("p", { className: "controls" }, fetching("Download them all", ofPictures, () => ["GET", "originals.zip"])), ofPictures));
  update();
  return view;
}
