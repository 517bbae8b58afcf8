// The drawing page. A drawing stays on this device until the server has it, through reloads and dropped connections.
import { Sheet, emptyRecording, restarted } from "./sheet.js";

const RETRY_MS = 2000;
const token = location.hash.slice(1);
const element = (selector) => document.querySelector(selector);
const storageKey = `cogdraw-${token.slice(0, 10)}`;
/** For each test: its recording, and whether the person has finished it. */
const drafts = JSON.parse(localStorage.getItem(storageKey) ?? "{}");

function keep() {
  try {
    if (Object.keys(drafts).length) localStorage.setItem(storageKey, JSON.stringify(drafts));
    else localStorage.removeItem(storageKey);
  } catch {
    // The device's storage is full. The drawing is still in memory, and can still be handed in.
  }
}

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

/** Tries until the server gives a real answer. */
async function request(path, options = {}) {
  for (;;) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/octet-stream" };
    const response = await fetch(path, { ...options, headers }).catch(() => null);
    if (response && response.status < 500) return response;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function handIn({ test, printed }) {
  const body = JSON.stringify({ ...drafts[test].recording, printed });
  const { ok, status } = await request(`tasks/${test}`, { method: "PUT", body });
  if (ok || status === 409) delete drafts[test];
  keep();
  return ok || status === 409;
}

function drawn(sheet, task) {
  const draft = (drafts[task.test] ??= { recording: emptyRecording(), finished: false });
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
      draft.finished = true;
      keep();
      resolve();
    };
  });
}

async function run() {
  const response = await request("tasks");
  if (!response.ok) return say("This link does not work any more. Please ask a member of staff.");
  const sheet = new Sheet(element("canvas"), keep);
  const sent = [];
  for (const task of await response.json()) {
    if (task.done) delete drafts[task.test];
    else {
      if (!drafts[task.test]?.finished) await drawn(sheet, task);
      // The next task starts at once, whatever the connection is doing.
      sent.push(handIn(task));
    }
  }
  keep();
  say("Thank you. Your drawings are being saved. Please leave this page open.");
  const saved = (await Promise.all(sent)).every(Boolean);
  say(saved ? "Thank you, that is everything. Please hand this back." : "A drawing could not be saved, and is kept on this device. Please ask a member of staff.");
}

addEventListener("pagehide", keep);
addEventListener("hashchange", () => location.reload());
run();
