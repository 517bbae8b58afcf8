// The drawing page. A drawing stays on this device until the server has it, through reloads and dropped connections.
import * as outbox from "./outbox.js";
import { emptyRecording, handedIn, hasInk, restarted, returned, seen } from "./recording.js";
import { Sheet } from "./sheet.js";
import { svg } from "./svg.js";

/** A button that has just appeared ignores taps for this long, so that a double tap cannot answer for the person. */
const DEAF_MS = 450;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
const token = location.hash.slice(1);
const element = (selector) => document.querySelector(selector);
/** The task that is on the sheet, with its recording. */
let current = null;

function keep() {
  if (!current) return;
  if (!document.hidden) seen(current.recording);
  outbox.keepDraft(current.task, current.recording);
}

/** It runs the way of most of its letters, whichever comes first. */
function write(selector, text) {
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  Object.assign(element(selector), { textContent: text, dir: 2 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr" });
}

function say(text, drawing = false) {
  write("h1", text);
  element("#sheet").hidden = element("#buttons").hidden = !drawing;
  element("#exemplar").hidden = element("#start").hidden = true;
}

function showExemplar({ lines, texts }) {
  const picture = svg("svg", { viewBox: "0 0 1000 1000", role: "img", "aria-label": "The picture to copy" },
    lines.map((points) => svg("polyline", { points: points.join(" ") })), texts.map(([x, y, text]) => svg("text", { x, y }, text)));
  element("#exemplar").replaceChildren(picture);
  element("#exemplar").hidden = false;
}

function deafen(selector) {
  const buttons = document.querySelectorAll(selector);
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), DEAF_MS);
}

function confirmed(sheet, question) {
  const dialog = element("dialog");
  write("dialog p", question);
  dialog.dir = element("dialog p").dir;
  dialog.showModal();
  deafen("dialog button");
  // The dialog's closing is announced a frame later, by when a stroke may have begun on the old sheet.
  return new Promise((resolve) => {
    dialog.onsubmit = ({ submitter }) => {
      sheet.buttonTapped();
      deafen("#buttons button");
      resolve(submitter.value === "yes");
    };
  });
}

/** Where the examiner says the instruction, the sheet and its timer wait until they have done so. */
async function started(sheet, { start }) {
  say("");
  write("#start", start);
  element("#start").hidden = false;
  deafen("#start");
  await new Promise((resolve) => (element("#start").onclick = resolve));
  sheet.buttonTapped();
  deafen("#buttons button");
}

async function drawn(sheet, task) {
  const { phrases } = task;
  if (!task.instruction && !outbox.draftOf(task)) await started(sheet, phrases);
  const draft = (current = { task, recording: outbox.draftOf(task) ?? emptyRecording() });
  returned(draft.recording);
  for (const name of ["again", "done"]) write(`#${name}`, phrases[name]);
  for (const name of ["yes", "no"]) write(`[value=${name}]`, phrases[name]);
  say(task.instruction, true);
  if (task.exemplar) showExemplar(task.exemplar);
  sheet.open(task, draft.recording);
  keep();
  element("#again").onclick = async () => {
    if (!hasInk(draft.recording) || !(await confirmed(sheet, phrases.confirm_again))) return;
    sheet.open(task, (draft.recording = restarted(draft.recording)));
    keep();
  };
  return new Promise((resolve) => {
    element("#done").onclick = async () => {
      if (!(await confirmed(sheet, hasInk(draft.recording) ? phrases.confirm_done : phrases.confirm_empty))) return;
      current = null;
      outbox.finish(task, token, handedIn(draft.recording, task));
      resolve();
    };
  });
}

function stepAside() {
  current = null;
  element("dialog").close();
  say("This visit has gone on in another tab. You can close this one.");
}

/** Without a link that works, the page still sends what the device holds. */
async function withoutLink(held) {
  const sent = held - (await outbox.sendAll()).length;
  if (sent > 0) say(`The ${sent === 1 ? "drawing that was on this device is" : `${sent} drawings that were on this device are`} now saved.`);
  else say(token ? "This link does not work any more. Please ask a member of staff." : "This device had no drawing that could be sent.");
  // Only staff open the page with no link at all.
  if (token) return;
  document.body.className = "check";
  element("#words").append((await import("./held.js")).heldDrawings());
}

async function run() {
  const held = outbox.countHeld();
  const response = await outbox.request(token, "tasks");
  if (!response.ok) return withoutLink(held);
  const [tasks, sheet] = [await response.json(), new Sheet(element("canvas"), keep)];
  const finished = tasks.filter((task) => task.done || outbox.isFinished(task));
  await outbox.takeOver(tasks, stepAside);
  outbox.sendAll();
  for (const task of tasks) {
    // If another device has done this task, ink that was begun here is still offered, and never thrown away.
    if (finished.includes(task) && !hasInk(outbox.draftOf(task) ?? emptyRecording())) outbox.dropDraft(task);
    else {
      await drawn(sheet, task);
      // The next task starts at once, whatever the connection is doing.
      outbox.sendAll();
    }
  }
  const [{ phrases }] = tasks;
  say(phrases.saving);
  const unsaved = (await outbox.sendAll()).some(({ draft }) => tasks.some((task) => task.draft === draft));
  say(unsaved ? phrases.unsaved : phrases.saved);
}

const words = element("#words");
const watcher = new ResizeObserver(() => words.classList.toggle("long", words.scrollHeight > words.clientHeight + 1));
for (const part of [words, element("h1")]) watcher.observe(part);
addEventListener("pagehide", keep);
document.addEventListener("visibilitychange", () => {
  if (current) (document.hidden ? seen : returned)(current.recording);
  keep();
});
addEventListener("hashchange", () => location.reload());
run();
