// The Add tab: scans, photos, PDFs and recordings, one at a time or by the folder.
import * as batch from "./batch.js";
import { card, personLink, whose } from "./card.js";
import { ownerFields } from "./owner.js";
import { api, button, choice, complain, counted, field, fill, given, h, link, recall, remember, study, textInput, titled } from "./parts.js";
import { replay } from "./replay.js";

const FILES_AT_A_TIME = 8;
/** What a system leaves in folders by itself. */
const LITTER = /(^|\/)(\.[^/]*|Thumbs\.db|desktop\.ini)(\/|$)/i;
const NOTICES = { rescan: "It replaces an earlier scan.", "saved-again": "The study had this picture, and keeps its ratings.", changed: "It was scored again, and a final score changed." };

/** The files in what was dropped, to any depth, each with its path. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve) => entry.file(resolve, () => resolve(null)))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const one of some) found.push(...(await filesIn(one)));
  }
  return found;
}

async function dropped({ items }) {
  const each = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(each.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]])))).flat();
}

/** What was asked, such as the time, is the study's own unless someone has typed otherwise. */
function askedFields(kept) {
  return Object.entries(study.tests).flatMap(([test, { asked }]) => asked.map(({ name, title, default: otherwise }) => {
    const usual = () => study.settings[test]?.[name] ?? otherwise;
    const input = textInput(name, kept[name] ?? usual(), { size: 6 });
    return { test, name, title, usual, label: field(title, input), own: () => (["", usual()].includes(input.value.trim()) ? undefined : input.value.trim()) };
  }));
}

function form(signal) {
  const [kept, own] = [recall("add", {}), Object.keys(study.settings)];
  const offered = Object.entries(study.tests).filter(([name]) => !study.unwanted.includes(name)).map(([name, { title }]) => [name, title]);
  const test = choice({ "": "Find the tests", ...Object.fromEntries(offered) }, { name: "test", value: kept.test ?? (own.length === 1 ? own[0] : "") });
  const [owner, asked, note] = [ownerFields(kept), askedFields(kept), h("p", { className: "doubts" })];
  const pattern = textInput("pattern", kept.pattern ?? "", { placeholder: "{participant}_{visit}", size: 24 });
  const forWhom = h("p", { className: "for-whom" });
  const stated = () => Object.fromEntries(asked.filter(({ label }) => !label.hidden).map(({ name, own }) => [name, own()]));

  function update() {
    const [participant, visit] = [owner.participant.value.trim(), owner.visit.value.trim()];
    for (const one of asked) one.label.hidden = test.value && test.value !== one.test;
    owner.participant.disabled = Boolean(pattern.value.trim());
    fill(forWhom, owner.participant.disabled ? "Each file's name says whose it is." : participant ? ["For ", h("b", {}, whose({ participant, visit }))] : "With no participant");
    const unusual = asked.filter((one) => !one.label.hidden && one.own() && one.test in study.settings);
    fill(note, unusual.map(({ title, own, usual }) => `${title} is ${own()} for these files only. The study's own is ${usual()}. `));
    note.hidden = !unusual.length;
    remember("add", { test: test.value, participant, visit, pattern: pattern.value, ...stated() });
  }

  async function add(named) {
    const files = named.filter(([name]) => !LITTER.test(name)).sort(([a], [b]) => a.localeCompare(b, [], { numeric: true }));
    complain(files.length ? "" : "There are no files in that.");
    const whose = files.length && (owner.participant.disabled ? { pattern: pattern.value.trim(), visit: owner.visit.value } : await owner.confirmed());
    update();
    if (!whose) return;
    const sent = batch.add(files, { ...whose, test: test.value, ...stated() });
    document.querySelector(".tally")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    await sent.then(owner.look).then(update);
  }

  function chooser(label, className, attributes) {
    const input = h("input", { type: "file", className: "unseen" });
    for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);
    input.onchange = () => (add([...input.files].map((file) => [file.webkitRelativePath || file.name, file])), (input.value = ""));
    return h("label", { className: `button ${className}` }, label, input);
  }
  function next() {
    owner.participant.value = owner.visit.value = "";
    owner.look(), update(), owner.participant.focus();
  }

  const zone = h("div", { className: "drop" },
    h("h2", {}, "Drop files or a folder here"), h("p", { className: "said" }, "Scans, photos, PDFs or pen recordings"), forWhom,
    h("p", { className: "controls" }, chooser("Choose files", "main", { multiple: "", name: "files" }),
      chooser("Choose a folder", "", { webkitdirectory: "" }), chooser("Take a photo", "", { accept: "image/*", capture: "environment" })));
  for (const kind of ["dragover", "dragleave", "drop"]) addEventListener(kind, () => zone.classList.toggle("over", kind === "dragover"), { signal });
  addEventListener("drop", (event) => event.dataTransfer.types.includes("Files") && dropped(event.dataTransfer).then(add), { signal });
  update();
  return h("section", { className: "adding", oninput: update },
    h("div", {},
      h("p", { className: "controls" }, owner.fields, button("Next participant", next, "quiet")), owner.note,
      h("p", { className: "controls" }, field("Test", test), asked.map(({ label }) => label)), note,
      h("details", { open: Boolean(pattern.value) }, h("summary", {}, "Files of many participants"),
        field("How the files are named", pattern, "For 0042_baseline.pdf, type {participant}_{visit}. For a folder each, type {participant}/*."))),
    zone);
}

function outcome(entry, drawings) {
  const first = drawings[0];
  const notes = [entry.state === "known" && "The study already had this, so nothing was added.", ...entry.notices.map((notice) => NOTICES[notice])].filter(Boolean);
  return h("section", { className: "outcome" },
    h("div", { className: "titled" },
      h("h2", {}, first ? whose(first) : "No longer in the study", h("small", {}, given(entry.name), notes.length > 0 && ` · ${notes.join(" ")}`)),
      first?.participant && link("All visits and the report", personLink(first.participant), "button")),
    drawings.some(({ question }) => question) && h("p", { className: "doubts" }, "This does not count for its visit until you ", link("answer a question", "#questions"), "."),
    h("div", { className: "cards" }, drawings.map((one) => card(one, !one.unreadable && link("Confirm or correct", `#review/${one.id}`, "button small")))),
    drawings.filter(({ recorded }) => recorded).map((one) => replay(one, !one.machine)));
}

async function results(signal) {
  const [tally, list, shown] = [h("div"), h("div"), new Map()];
  const more = button("Show earlier files", () => ((most += FILES_AT_A_TIME), showDrawings()));
  const having = (...states) => batch.entries.filter(({ state }) => states.includes(state));
  let most = FILES_AT_A_TIME;

  function showTally() {
    const [all, waiting, refused] = [batch.entries.length, having("waiting").length, having("refused")];
    const counts = { added: having("added").length, "already in the study": having("known").length, "not added": refused.length, "still to send": waiting };
    fill(tally, all > 0 && h("section", { className: "tally" },
      h("div", { className: "titled" },
        h("p", { role: "status" }, h("b", {}, counted(all, "file"), ": "), Object.entries(counts).filter(([, count]) => count).map(([what, count]) => `${count.toLocaleString()} ${what}`).join(", ")),
        waiting ? button("Stop", batch.cancel, "quiet") : button("Clear this list", batch.clear, "quiet")),
      waiting > 0 && h("progress", { max: all, value: all - waiting }),
      batch.stopped && h("p", { className: "refusal" }, batch.stopped, " ", button("Go on sending", batch.goOn, "small")),
      refused.length > 0 && h("ul", { className: "refused" }, refused.map(({ name, why }) => h("li", {}, h("b", {}, given(name)), ` was not added. ${why}`)))));
  }

  async function showDrawings() {
    const latest = () => having("added", "known").slice(-most).reverse();
    const fresh = latest().filter((entry) => !shown.has(entry));
    const ids = fresh.flatMap(({ drawings }) => drawings);
    const found = ids.length ? await api("GET", "drawings", { id: ids.slice(0, 500) }) : [];
    for (const entry of fresh) shown.set(entry, outcome(entry, found.filter(({ id }) => entry.drawings.includes(id))));
    fill(list, latest().map((entry) => shown.get(entry)), having("added", "known").length > most && more);
  }

  addEventListener("batchchange", () => (showTally(), showDrawings().catch(() => {})), { signal });
  showTally();
  await showDrawings();
  return [tally, list];
}

export const addView = async (_, signal) => [titled("Add drawings"), form(signal), await results(signal)];
