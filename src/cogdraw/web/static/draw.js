// The drawing page. A drawing stays on this device until the server has it, through reloads and dropped connections.
import * as outbox from "./outbox.js";
import { Sheet, emptyRecording, restarted } from "./sheet.js";

const token = location.hash.slice(1);
const element = (selector) => document.querySelector(selector);
/** The task that is on the sheet, with its recording. */
let current = null;

const keep = () => current && outbox.keepDraft(current.task, current.recording);

function say(text, drawing = false) {
  element("h1").textContent = text;
  element("#sheet").hidden = element("#buttons").hidden = !drawing;
}

function confirmed(question) {
  const dialog = element("dialog");
  element("dialog p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function drawn(sheet, task) {
  const draft = (current = { task, recording: outbox.draftOf(task) ?? emptyRecording() });
  say(task.instruction, true);
  sheet.open(task, draft.recording);
  keep();
  element("#again").onclick = async () => {
    if (sheet.isEmpty || !(await confirmed("Rub out this drawing and start again?"))) return;
    sheet.open(task, (draft.recording = restarted(draft.recording)));
    keep();
  };
  return new Promise((resolve) => {
    element("#done").onclick = async () => {
      if (!(await confirmed(sheet.isEmpty ? "Nothing is drawn yet. Go on all the same?" : "Have you finished this drawing?"))) return;
      // An empty sheet is handed in as one point in the air, so that the task is on record.
      if (!draft.recording.x.length) Object.assign(draft.recording, { x: [0], y: [0], time: [0], pressure: [0], buttons: [0], stroke: [0] });
      current = null;
      outbox.finish(task, token, { ...draft.recording, printed: task.printed });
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
  const refused = await outbox.sendAll();
  if (refused.length) return say("A drawing could not be saved, and is kept on this device. Please ask a member of staff.");
  say(held ? "The drawings that were on this device are now saved." : "This link does not work any more. Please ask a member of staff.");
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
    if (finished.includes(task) && !outbox.draftOf(task)?.x.length) outbox.dropDraft(task);
    else {
      await drawn(sheet, task);
      // The next task starts at once, whatever the connection is doing.
      outbox.sendAll();
    }
  }
  say("Thank you. Your drawings are being saved. Please leave this page open.");
  const unsaved = (await outbox.sendAll()).some(({ draft }) => tasks.some((task) => task.draft === draft));
  say(unsaved ? "A drawing could not be saved, and is kept on this device. Please ask a member of staff." : "Thank you, that is everything. Please hand this back.");
}

addEventListener("pagehide", keep);
addEventListener("hashchange", () => location.reload());
run();
