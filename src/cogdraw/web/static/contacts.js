// Which of the contacts with the screen were ink. All are recorded, and this is worked out afresh from all of them,
// since a palm is often known only by what happens after it lands. In doubt, a contact is ink.

/** In CSS pixels. A contact that goes no further than the first has not moved, and a resting hand may slip as far as the second. */
const STILL_PX = 10;
const SLIP_PX = 60;
/** Wider than most fingertips. A flat one on an iPad measures 100 to 130. */
const HAND_PX = 160;
/** The hand that holds a pen lands and lifts within this time of the pen. */
const WITH_THE_PEN_MS = 500;
/** A contact that stays this long in the sheet's margin, without moving, holds the tablet. */
const HOLDING_MS = 1000;
const MARGIN = 0.12;
/** A contact that lies still under this many strokes is resting, however far it creeps in all. */
const MANY_STROKES = 3;

/** The sheet is this many units square at any size, so turning the tablet distorts nothing. */
export const SIDE = 1000;

const start = (contact) => contact.time[0];
const end = (contact) => contact.time.at(-1);
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
/** One that is still down lasts until now. */
const together = (a, b, within = 0) => (b.open || start(a) <= end(b) + within) && (a.open || start(b) <= end(a) + within);

/** How far a contact went between two moments. */
function reachPx({ x, y, time, pxPerUnit }, from = -Infinity, to = Infinity) {
  const first = Math.max(0, time.findLastIndex((moment) => moment <= from));
  let [left, right, top, bottom] = [x[first], x[first], y[first], y[first]];
  for (let index = first; index < time.length && time[index] <= to; index++) {
    [left, right] = [Math.min(left, x[index]), Math.max(right, x[index])];
    [top, bottom] = [Math.min(top, y[index]), Math.max(bottom, y[index])];
  }
  return Math.hypot(right - left, bottom - top) * pxPerUnit;
}

const measures = new WeakMap();

/** Only a contact that has grown is measured again. */
function measure(contact) {
  const count = contact.time.length;
  if (measures.get(contact)?.count !== count) measures.set(contact, { contact, count, reach: reachPx(contact), width: median(contact.widthPx) });
  return measures.get(contact);
}

const inMargin = ({ x, y }) => [x[0], y[0]].some((place) => Math.min(place, SIDE - place) < MARGIN * SIDE);

/** Whether a touch is plainly not ink, whatever other touches do. */
function isRest({ contact, reach, width }, pens, handPx) {
  if (pens.some((pen) => together(contact, pen, reach < SLIP_PX ? WITH_THE_PEN_MS : 0))) return true;
  if (width > handPx && (reach < SLIP_PX || (pens.length > 0 && reach < 1.5 * width))) return true;
  const holds = inMargin(contact) && end(contact) - start(contact) > HOLDING_MS;
  if (pens.length > 0) return reach < Math.max(STILL_PX, width / 4);
  return reach < STILL_PX && (contact.cancelled || holds);
}

/** Whether one touch lay still while the other drew. */
function restsUnder(one, other) {
  if (!together(one.contact, other.contact)) return false;
  const from = Math.max(start(one.contact), start(other.contact));
  const to = Math.min(...[one, other].map(({ contact }) => (contact.open ? Infinity : end(contact))));
  const drew = reachPx(other.contact, from, to);
  return drew > STILL_PX && drew > 3 * reachPx(one.contact, from, to);
}

function rests(one, fingers) {
  const strokes = fingers.filter((other) => other !== one && restsUnder(one, other));
  return strokes.length >= MANY_STROKES || strokes.some((other) => one.reach <= Math.max(SLIP_PX, other.reach / 3));
}

/** Whether one touch is the side of the hand, which slides along as its finger draws or between its strokes. */
function isHandOf(one, finger, handPx) {
  if (one.width < SLIP_PX || one.width < 1.5 * finger.width || finger.reach < STILL_PX) return false;
  if (one.width > handPx) return one.reach < 1.5 * one.width || together(one.contact, finger.contact);
  return together(one.contact, finger.contact) && (finger.reach > SLIP_PX || one.reach < SLIP_PX) && finger.reach > one.reach / 3;
}

/** The contacts that are ink, in their order. */
export function inkOf(contacts) {
  // The second tap of a double tap on a button lands on the sheet that has just appeared beneath it.
  const meant = contacts.filter((contact) => !(contact.afterButton && measure(contact).reach < STILL_PX));
  const pens = meant.filter((contact) => contact.pointerType === "pen");
  const measured = meant.filter((contact) => contact.pointerType === "touch").map(measure);
  // Someone who draws long lines with the flat of a thumb writes small figures with it too.
  const drawing = pens.length > 0 ? [] : measured.filter(({ reach, width }) => reach > Math.max(HAND_PX, 1.5 * width));
  const handPx = Math.max(HAND_PX, drawing.length ? 1.3 * Math.min(...drawing.map(({ width }) => width)) : 0);
  const touches = measured.filter((touch) => !isRest(touch, pens, handPx));
  const narrow = touches.filter(({ width }) => width <= handPx);
  const active = touches.filter((one) => !rests(one, narrow));
  const fingers = active.filter((one) => !active.some((other) => isHandOf(one, other, handPx))).map(({ contact }) => contact);
  return meant.filter((contact) => contact.pointerType !== "touch" || fingers.includes(contact));
}
