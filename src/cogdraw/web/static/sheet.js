// The sheet that is drawn on. It records every contact, and shows those that are ink.
import { SIDE, inkOf } from "./contacts.js";
import { emptyPath, pxPerMm, timeIn } from "./recording.js";

/** Some people's second tap comes this late. */
const DOUBLE_TAP_MS = 1200;
const KEEP_EVERY_MS = 1000;
const [TIP, BARREL] = [1, 2];

/** A pen draws even if its side button is squeezed by accident. */
const isDown = ({ type, pointerType, buttons, pressure }) =>
  type !== "pointerup" && type !== "pointercancel" && Boolean(buttons & TIP || (pointerType === "pen" && buttons & BARREL && pressure > 0));

/** Readies a square canvas for drawing in the sheet's units. */
export function cleared(canvas) {
  const pen = canvas.getContext("2d");
  canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio);
  pen.scale(canvas.width / SIDE, canvas.width / SIDE);
  return pen;
}

export function line(pen, points, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.beginPath();
  // The first point is doubled, so that a dot shows.
  pen.moveTo(points[0][0] + 0.01, points[0][1]);
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

export class Sheet {
  /** `changed` is called whenever there is something new to keep. */
  constructor(canvas, changed) {
    // By pointer, the contacts that are down now; and for each that shows, how many of its points are drawn.
    Object.assign(this, { canvas, changed, down: new Map(), shown: new Map(), keptAt: 0, tappedAt: -Infinity, task: null });
    for (const kind of ["down", "move", "up", "cancel"]) canvas.addEventListener(`pointer${kind}`, (event) => this.follow(event));
    // Unless touches are claimed like this, Apple's Scribble swallows quick strokes of the Pencil (WebKit bug 217430).
    for (const kind of ["touchstart", "touchmove"]) canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
    canvas.oncontextmenu = (event) => event.preventDefault();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  open(task, recording) {
    // A reload may have cut a stroke short.
    for (const contact of recording.contacts) delete contact.open;
    Object.assign(this, { task, recording, down: new Map() });
    this.redraw();
  }

  /** Says that a button over the sheet has just been tapped, and may be tapped again. */
  buttonTapped() {
    this.tappedAt = performance.now();
  }

  follow(event) {
    // A pointer that lands again must have lifted, even if that event was lost.
    if (event.type === "pointerdown") this.lift(event);
    let contact = this.down.get(event.pointerId);
    if (isDown(event)) {
      contact ??= this.land(event);
      this.add(contact, event);
    } else if (contact) {
      this.end(contact, event);
    } else if (event.pointerType === "pen" && this.shown.size > 0) this.add(this.recording.air, event);
    if (contact) this.show();
    if ((contact && !contact.open) || event.timeStamp - this.keptAt > KEEP_EVERY_MS) {
      this.keptAt = event.timeStamp;
      this.changed();
    }
  }

  land(event) {
    const pxPerUnit = this.canvas.clientWidth / SIDE;
    const afterButton = event.timeStamp - this.tappedAt < DOUBLE_TAP_MS;
    const contact = { ...emptyPath(), pointerType: event.pointerType, pxPerUnit, unitsPerMm: pxPerMm() / pxPerUnit, afterButton, open: true };
    this.recording.contacts.push(contact);
    this.down.set(event.pointerId, contact);
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    return contact;
  }

  /** The event that ends a contact has no sure place or pressure, but it has the time. */
  end(contact, event) {
    const time = this.timeOf(event);
    if (time > contact.time.at(-1) || contact.time.length === 1) {
      for (const name of Object.keys(emptyPath())) contact[name].push(name === "time" ? time : contact[name].at(-1));
    }
    contact.cancelled = event.type === "pointercancel";
    this.lift(event);
  }

  lift({ pointerId }) {
    delete this.down.get(pointerId)?.open;
    this.down.delete(pointerId);
  }

  timeOf(event) {
    return Math.round(timeIn(this.recording, event.timeStamp) * 100) / 100;
  }

  add(path, event) {
    const box = this.canvas.getBoundingClientRect();
    // The browser sends one event a frame, which holds all the samples since the last.
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length ? samples : [event]) {
      const point = {
        x: ((sample.clientX - box.left) / box.width) * SIDE,
        y: ((sample.clientY - box.top) / box.height) * SIDE,
        time: this.timeOf(sample),
        pressure: sample.pressure,
        tiltX: sample.tiltX,
        tiltY: sample.tiltY,
        widthPx: Math.round(Math.max(sample.width, sample.height)),
      };
      for (const [name, value] of Object.entries(point)) path[name].push(Math.round(value * 1000) / 1000 || 0);
    }
  }

  /** Adds the new ink, or starts afresh if something that shows has turned out to be a palm. */
  show() {
    const ink = inkOf(this.recording.contacts);
    if ([...this.shown.keys()].some((contact) => !ink.includes(contact))) return this.redraw();
    for (const contact of ink) {
      const drawn = this.shown.get(contact) ?? 0;
      if (drawn === contact.x.length) continue;
      const from = Math.max(0, drawn - 1);
      line(this.pen, contact.x.slice(from).map((x, index) => [x, contact.y[from + index]]), "#10233f", 4.5);
      this.shown.set(contact, contact.x.length);
    }
  }

  redraw() {
    if (!this.task) return;
    Object.assign(this, { pen: cleared(this.canvas), shown: new Map() });
    for (const outline of this.task.printed) line(this.pen, outline, "#000", 4);
    for (const guide of this.task.guides) line(this.pen, guide, "#6b7280", 3);
    this.show();
  }
}
