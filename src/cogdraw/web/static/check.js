// A check of a device, for staff. A stroke that the device drops leaves no trace, so it is found by the box that stays empty.
import { inkOf } from "./contacts.js";
import { emptyRecording, keepScale, pxPerMm } from "./recording.js";
import { Sheet } from "./sheet.js";

const [ACROSS, WIDTH, HEIGHT] = [6, 120, 200];
const BOXES = Array.from({ length: 2 * ACROSS }, (_, index) => [140 + WIDTH * (index % ACROSS), 260 + 280 * Math.floor(index / ACROSS)]);
/** With slower strokes than this, a device that drops quick ones would pass. */
const QUICK_LIFT_MS = 350;
/** At fewer points a second, a pause can be out by more than 50 ms. */
const LEAST_HZ = 40;
/** ISO/IEC 7810 ID-1. */
const CARD_MM = 53.98;

const element = (selector) => document.querySelector(selector);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const outline = ([x, y]) => [[x, y], [x + WIDTH, y], [x + WIDTH, y + HEIGHT], [x, y + HEIGHT], [x, y]];
const boxOf = ({ x, y }) => {
  const [across, down] = [x[x.length >> 1], y[y.length >> 1]];
  return BOXES.findIndex(([left, top]) => across >= left && across < left + WIDTH && down >= top && down < top + HEIGHT);
};

/** What is wrong, and what else there is to know. */
function findings({ contacts }) {
  const ink = inkOf(contacts);
  const boxes = ink.map(boxOf);
  const empty = BOXES.map((_, box) => box).filter((box) => !boxes.includes(box));
  const mistaken = empty.filter((box) => contacts.some((contact) => boxOf(contact) === box)).length;
  const [dropped, extra] = [empty.length - mistaken, ink.length - (BOXES.length - empty.length)];
  const hz = 1000 / median(ink.flatMap(({ time }) => time.slice(1).map((moment, index) => moment - time[index])).filter(Boolean));
  const lift = median(ink.slice(1).map((contact, index) => contact.time[0] - ink[index].time.at(-1)));
  const faults = [
    dropped > 0 && `${dropped} of the ${BOXES.length} strokes never reached the page. On an iPad, turn off Scribble under Settings, Apple Pencil. Otherwise charge the pen, check its tip, or try another browser.`,
    mistaken > 0 && `${mistaken} of the strokes were taken for a resting hand. Use a pen, or keep the hand off the screen.`,
    extra > 0 && `The sheet has ${extra} more marks than you were asked for. A stroke broke in two, or your hand left ink.`,
    hz < LEAST_HZ && `The device gives only ${Math.round(hz)} points a second, which is too few to time a drawing. Turn off any power saving.`,
    !empty.length && lift > QUICK_LIFT_MS && "The strokes were too slow to show whether quick ones are lost. Check again, and go faster.",
  ];
  const facts = [
    ink.length > 0 && `It was drawn by ${ink[0].pointerType}${hz ? `, at ${Math.round(hz)} points a second` : ""}.`,
    contacts.length > ink.length && `Contacts set aside as a resting hand: ${contacts.length - ink.length}.`,
  ];
  return [faults.filter(Boolean), facts.filter(Boolean)];
}

function show(title, drawing) {
  element("h1").textContent = title;
  element("#verdict").hidden = drawing;
  for (const part of ["#how", "#sheet", "#buttons"]) element(part).hidden = !drawing;
}

const sheet = new Sheet(element("canvas"), () => {});

function begin() {
  show("Check this device", true);
  sheet.open({ printed: [], guides: BOXES.map(outline) }, emptyRecording());
}

element("#retry").onclick = begin;
element("#done").onclick = () => {
  const [faults, facts] = findings(sheet.recording);
  show(faults.length ? "This device has not passed" : "This device lost no stroke", false);
  element("ul").replaceChildren(...[...faults, ...facts].map((text) => Object.assign(document.createElement("li"), { textContent: text })));
};

const slider = element("input");
slider.value = CARD_MM * (pxPerMm() || 5);
slider.oninput = () => (element("#card").style.width = `${slider.value}px`);
slider.oninput();
element("#measured").onclick = () => {
  keepScale(slider.value / CARD_MM);
  element("#kept").textContent = "This browser will remember the size of the screen.";
};
begin();
