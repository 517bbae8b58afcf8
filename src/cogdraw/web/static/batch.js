// The files that this tab was given. They are sent one by one, whichever view is shown, and go on after a reload.
//
// The list, with what became of each file, is the tab's. A file that is still to be sent waits in the browser's own
// database, and leaves it as soon as the study has it.
import { settle } from "./owner.js";
import { api, recall, refreshStudy, remember, study } from "./parts.js";

const MOST_FILES = 2000;
/** These say nothing about the file, so it waits to be sent again. */
const TRY_LATER = [undefined, 401, 503];

/** Each has a `state`: waiting, added, known or refused. */
export const entries = [];
/** Why nothing is being sent, if that is so. */
export let stopped = "";
const files = new Map();

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("cogdraw-batch");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "entry.id" });
  [opening.onsuccess, opening.onerror] = [() => resolve(opening.result), reject];
});

/** A browser that has no room for the files still sends them. They are then only lost to a reload, which says so. */
const stored = (work) => database.then((opened) => new Promise((resolve, reject) => {
  const change = opened.transaction("files", "readwrite");
  const request = work(change.objectStore("files"));
  [change.oncomplete, change.onabort] = [() => resolve(request?.result), reject];
})).catch(() => []);

function changed() {
  remember("batch", entries);
  dispatchEvent(new Event("batchchange"));
}

async function send(entry) {
  const refuse = (why) => Object.assign(entry, { state: "refused", why });
  const [file, again] = [files.get(entry.id), entry.begun];
  if (!file) return refuse("It had not been sent when the page was reloaded. Add it again.");
  if (file.size > study.max_upload_bytes) return refuse(`It is larger than ${study.max_upload_bytes / 1e6} MB. Add it with cogdraw score --study.`);
  const content = await file.arrayBuffer().catch(() => null);
  if (!content) return refuse("It could not be opened. Has it been moved or changed?");
  entry.begun = true;
  changed();
  try {
    const { drawings, notices } = await api("POST", "uploads", { ...entry.query, name: entry.name }, content);
    await settle(entry.query);
    const known = !again && notices.some((notice) => notice === "known" || notice === "copy");
    Object.assign(entry, { state: known ? "known" : "added", notices, drawings: drawings.map(({ id }) => id) });
  } catch (error) {
    if (TRY_LATER.includes(error.status)) stopped = error.message;
    else refuse(error.message);
  }
}

async function sendAll() {
  stopped = "";
  for (let entry; !stopped && (entry = entries.find(({ state }) => state === "waiting")); ) {
    await send(entry);
    changed();
    if (stopped) return;
    files.delete(entry.id);
    await stored((store) => store.delete(entry.id));
  }
  await refreshStudy();
}

/** One tab sends at a time, so that what another finds in the database was left there. */
const inTurn = (work) => navigator.locks.request("cogdraw-adding", work);

export const goOn = () => inTurn(sendAll);

/** `named` has pairs of a name and a file. */
export function add(named, query) {
  if (entries.length + named.length > MOST_FILES) {
    throw new Error(`The list takes ${MOST_FILES.toLocaleString()} files, so none of these was added. Clear it, or add an archive with cogdraw score --study.`);
  }
  const records = named.map(([name, file]) => ({ study: study.identity, file, entry: { id: crypto.randomUUID(), name, query, state: "waiting" } }));
  for (const { entry, file } of records) entries.push(entry), files.set(entry.id, file);
  changed();
  stored((store) => records.forEach((record) => store.put(record)));
  return goOn();
}

/** Takes up what this tab had before a reload, and what a closed tab left unsent. */
export function resume() {
  entries.push(...recall("batch", []));
  return inTurn(async () => {
    for (const { entry, file } of (await stored((store) => store.getAll())).filter((record) => record.study === study.identity)) {
      const listed = entries.find(({ id }) => id === entry.id) ?? entries[entries.push(entry) - 1];
      if (listed.state === "waiting") files.set(entry.id, file);
      else stored((store) => store.delete(entry.id));
    }
    if (entries.some(({ state }) => state === "waiting")) await sendAll();
  });
}

/** Gives up the files that have not been sent. */
export function cancel() {
  for (const entry of entries.filter(({ state, begun }) => state === "waiting" && (stopped || !begun))) {
    Object.assign(entry, { state: "refused", why: "You stopped the batch before it was sent." });
    files.delete(entry.id);
    stored((store) => store.delete(entry.id));
  }
  stopped = "";
  changed();
}

export function clear() {
  entries.splice(0, Infinity, ...entries.filter(({ state }) => state === "waiting"));
  changed();
}
