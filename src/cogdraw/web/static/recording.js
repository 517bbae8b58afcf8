// One task's recording: as the device keeps it, with every contact, and as it is handed in.
import { SIDE, inkOf } from "./contacts.js";

const SCALE_KEY = "cogdraw-px-per-mm";
/** A page that is gone for longer than this, unlike one that is reloaded, has interrupted the person. */
const AWAY_MS = 5000;
const PROPERTIES = ["x", "y", "time", "pressure", "tiltX", "tiltY"];

const lists = (names) => Object.fromEntries(names.map((name) => [name, []]));
export const emptyPath = () => lists([...PROPERTIES, "widthPx"]);
const emptyAttempt = () => ({ contacts: [], air: emptyPath() });

/** A moment on this page's clock as a recording's time. The page's clock starts afresh at a reload, and this does not. */
export const timeIn = (recording, timeStamp = performance.now()) => performance.timeOrigin + timeStamp - recording.started;

/** Made as the instruction appears. The times of all its attempts count from then. */
export const emptyRecording = () => ({ ...emptyAttempt(), started: performance.timeOrigin + performance.now(), earlier: [], away: [] });

/** Notes that the recording is on the screen now. The date is used too, since a page's clock may stop while a device sleeps. */
export const seen = (recording) => (recording.seen = { time: Math.round(timeIn(recording)), date: Date.now() });

/** Notes that it is on the screen again, after its page was closed or hidden. */
export function returned(recording) {
  const before = recording.seen;
  const now = seen(recording);
  if (before && now.date - before.date > AWAY_MS) recording.away.push([before.time, now.time]);
}

export const hasInk = (recording) => inkOf(recording.contacts).length > 0;

/** The recording with a clean sheet, and with what was on it among its earlier attempts. */
export function restarted(recording) {
  const { contacts, air, earlier } = recording;
  return { ...recording, ...emptyAttempt(), earlier: [...earlier, { contacts, air, abandoned: Math.round(timeIn(recording)) }] };
}

/** The screen's scale is kept in its own pixels, so that it holds at any zoom of the browser. */
export const keepScale = (pxPerMm) => localStorage.setItem(SCALE_KEY, pxPerMm * devicePixelRatio);
/** In CSS pixels. It is 0 until staff have measured the screen. */
export const pxPerMm = () => Number(localStorage.getItem(SCALE_KEY)) / devicePixelRatio;

/** A list for each property of the ink, with the pen's path through the air between its strokes. */
function asColumns({ contacts, air, abandoned }) {
  const ink = inkOf(contacts);
  const columns = lists([...PROPERTIES, "buttons", "stroke"]);
  const add = (path, index, buttons, stroke) => {
    for (const name of PROPERTIES) columns[name].push(path[name][index]);
    columns.buttons.push(buttons);
    columns.stroke.push(stroke);
  };
  ink.forEach((contact, number) => {
    contact.time.forEach((_, index) => add(contact, index, 1, number + 1));
    const [lifted, lands] = [contact.time.at(-1), ink[number + 1]?.time[0] ?? Infinity];
    air.time.forEach((moment, index) => moment > lifted && moment < lands && add(air, index, 0, number + 1));
  });
  // An empty sheet is handed in as one point in the air, so that the task is on record.
  if (!ink.length) Object.values(columns).forEach((column) => column.push(0));
  const pointerType = [...new Set(ink.map((contact) => contact.pointerType))].join(" and ") || null;
  return { ...columns, pointerType, abandoned, setAside: contacts.filter((contact) => !ink.includes(contact)) };
}

/** It is unknown if the sheet changed its size in the middle of the drawing. */
function unitsPerMm({ contacts }) {
  const scales = inkOf(contacts).map((contact) => contact.unitsPerMm);
  return scales[0] && scales.every((scale) => Math.abs(scale / scales[0] - 1) < 0.02) ? scales[0] : null;
}

/** The document that the server reads. A model that was shown beside the sheet is no part of it. */
export const handedIn = (recording, task) => ({
  ...asColumns(recording),
  started: recording.started,
  instructed: 0,
  away: recording.away,
  test: task.test,
  instruction: task.instruction,
  condition: task.condition,
  printed: task.printed,
  side: SIDE,
  unitsPerMm: unitsPerMm(recording),
  earlier: recording.earlier.map(asColumns),
});
