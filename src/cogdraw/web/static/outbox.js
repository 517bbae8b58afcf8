// The drawings that this device holds. Each stays here until the server has it, and any page of cogdraw's sends it.
//
// A draft is one task's drawing so far, and only the tab that has the task open writes it. A finished drawing moves to
// a key of its own, with the link that can hand it in, so that nothing can overwrite it.

const DRAFT = "cogdraw-draft:";
const FINISHED = "cogdraw-finished:";
const RETRY_MS = 2000;
/** What the device's storage had no room for. */
const inMemory = new Map();

function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    inMemory.delete(key);
  } catch {
    inMemory.set(key, value);
  }
}

const read = (key) => inMemory.get(key) ?? JSON.parse(localStorage.getItem(key));
const forget = (key) => (inMemory.delete(key), localStorage.removeItem(key));
const keysOf = (kind) => [...new Set([...Object.keys(localStorage), ...inMemory.keys()])].filter((key) => key.startsWith(kind));

export const draftOf = (task) => read(DRAFT + task.draft)?.recording;
export const drafts = () => keysOf(DRAFT).map((key) => ({ ...read(key), discard: () => forget(key) }));
export const keepDraft = (task, recording) => keep(DRAFT + task.draft, { task, recording });
export const dropDraft = (task) => forget(DRAFT + task.draft);
export const isFinished = (task) => keysOf(`${FINISHED}${task.draft}:`).length > 0;
/** How many finished drawings the server does not have yet. */
export const countHeld = () => keysOf(FINISHED).length;

/** `recording` is what will be handed in. */
export function finish(task, token, recording) {
  dropDraft(task); // First, so that there is room for it.
  keep(`${FINISHED}${task.draft}:${crypto.randomUUID()}`, { token, task: task.key, recording });
}

/** Tries until the server gives an answer. A failure of its own is one too, or one drawing would hold up all the rest. */
export async function request(token, path, options = {}) {
  for (;;) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/octet-stream" };
    const response = await fetch(`/draw/${path}`, { ...options, headers }).catch(() => null);
    if (response && response.status <= 500) return response;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Hands in every finished drawing, of whichever visit. Gives those that the server refused, which stay here. */
export function sendAll() {
  return navigator.locks.request("cogdraw-sending", async () => {
    const refused = [];
    for (const key of keysOf(FINISHED)) {
      const { token, task, recording } = read(key);
      const response = await request(token, `tasks/${task}`, { method: "PUT", body: JSON.stringify(recording) });
      if (response.ok) forget(key);
      else {
        const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
        refused.push({ draft: key.slice(FINISHED.length, key.lastIndexOf(":")), recording, why: detail, discard: () => forget(key) });
      }
    }
    return refused;
  });
}

/** Makes this the one tab that has the visit open. `lost` is called if a later tab takes it over. */
export const takeOver = (tasks, lost) =>
  new Promise((taken) => navigator.locks.request(`cogdraw-visit:${tasks[0].draft}`, { steal: true }, () => (taken(), new Promise(() => {}))).catch(lost));

// A drawing that only this page holds would go with it.
addEventListener("beforeunload", (event) => inMemory.size && event.preventDefault());
