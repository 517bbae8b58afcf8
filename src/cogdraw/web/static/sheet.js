// The sheet that is drawn on. It is 1000 units square at any size, so turning the tablet distorts nothing.

const SIDE = 1000;
const PROPERTIES = ["x", "y", "time", "pressure", "buttons", "stroke", "tiltX", "tiltY"];
/** A contact wider than this many CSS pixels is a palm, not a fingertip. */
const PALM_PX = 60;
/** Touches this soon before a pen lands were the hand coming to rest. */
const RESTING_MS = 2000;

const emptyAttempt = () => ({ ...Object.fromEntries(PROPERTIES.map((name) => [name, []])), pointerType: null });
/** A moment on this page's clock as a recording's time. The page's clock starts afresh at a reload, and this does not. */
const timeIn = (recording, timeStamp = performance.now()) => performance.timeOrigin + timeStamp - recording.started;

/** Made as the instruction appears. The times of all its attempts count from then. */
export const emptyRecording = () => ({ ...emptyAttempt(), started: performance.timeOrigin + performance.now(), instructed: 0, earlier: [] });

/** The recording with a clean sheet, and with what was on it among its earlier attempts. */
export function restarted(recording) {
  const attempt = Object.fromEntries(Object.keys(emptyAttempt()).map((name) => [name, recording[name]]));
  return { ...recording, ...emptyAttempt(), earlier: [...(recording.earlier ?? []), { ...attempt, abandoned: Math.round(timeIn(recording)) }] };
}

export class Sheet {
  /** `changed` is called with the recording whenever there is something new to keep. */
  constructor(canvas, changed) {
    Object.assign(this, { canvas, changed, pen: canvas.getContext("2d"), drawing: null, keptAt: 0, task: null });
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.up(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  open(task, recording) {
    Object.assign(this, { task, recording, drawing: null });
    this.redraw();
  }

  get isEmpty() {
    return !this.recording.buttons.includes(1);
  }

  /** Whether a touch is the hand that holds a pen. */
  isPalm(event) {
    return event.pointerType === "touch" && (this.penSeen || Math.max(event.width, event.height) > PALM_PX);
  }

  /** Forget the strokes that began at or after the point with this index. */
  dropFrom(index) {
    if (index < 0) return;
    const first = this.recording.stroke.indexOf(this.recording.stroke[index]);
    for (const name of PROPERTIES) this.recording[name].length = first;
    this.drawing = null;
    this.redraw();
  }

  notice(event) {
    if (event.pointerType !== "pen" || this.penSeen) return;
    this.penSeen = true;
    if (this.recording.pointerType !== "touch") return;
    const now = timeIn(this.recording, event.timeStamp);
    const recent = this.recording.time.findIndex((time) => time > now - RESTING_MS);
    this.dropFrom(recent < 0 && this.drawing !== null ? this.recording.time.length - 1 : recent);
  }

  down(event) {
    this.notice(event);
    if (this.isPalm(event) || this.drawing !== null || event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.drawing = event.pointerId;
    this.stroke = (this.recording.stroke.at(-1) ?? 0) + 1;
    this.recording.pointerType = event.pointerType;
    this.add(event, 1);
  }

  move(event) {
    this.notice(event);
    const drawing = event.pointerId === this.drawing;
    if (drawing && this.isPalm(event)) return this.dropFrom(this.recording.time.length - 1);
    // A pen's path through the air is kept too.
    if (!drawing && (event.pointerType !== "pen" || this.isEmpty || this.drawing !== null)) return;
    // The browser sends one event a frame, which holds all the pen's samples since the last.
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length ? samples : [event]) this.add(sample, Number(drawing));
    if (event.timeStamp - this.keptAt > 1000) this.keep(event);
  }

  up(event) {
    if (event.pointerId !== this.drawing) return;
    // The system cancels a touch that it has found to be a palm.
    if (event.type === "pointercancel" && event.pointerType === "touch") this.dropFrom(this.recording.time.length - 1);
    this.drawing = null;
    this.keep(event);
  }

  keep(event) {
    this.keptAt = event.timeStamp;
    this.changed(this.recording);
  }

  add(event, buttons) {
    const { recording } = this;
    const box = this.canvas.getBoundingClientRect();
    const point = {
      x: ((event.clientX - box.left) / box.width) * SIDE,
      y: ((event.clientY - box.top) / box.height) * SIDE,
      time: timeIn(recording, event.timeStamp),
      pressure: event.pressure,
      buttons,
      stroke: this.stroke ?? recording.stroke.at(-1),
      tiltX: event.tiltX,
      tiltY: event.tiltY,
    };
    for (const name of PROPERTIES) recording[name].push(Math.round(point[name] * 1000) / 1000);
    this.ink(recording.x.length - 1);
  }

  line(points, colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    this.pen.stroke();
  }

  ink(index) {
    const { x, y, buttons, stroke } = this.recording;
    const from = buttons[index - 1] && stroke[index - 1] === stroke[index] ? index - 1 : index;
    if (buttons[index]) this.line([[x[from], y[from]], [x[index] + 0.01, y[index]]], "#10233f", 4.5);
  }

  redraw() {
    if (!this.task) return;
    this.canvas.width = this.canvas.height = Math.round(this.canvas.clientWidth * devicePixelRatio);
    this.pen.scale(this.canvas.width / SIDE, this.canvas.width / SIDE);
    for (const outline of this.task.printed) this.line(outline, "#000", 4);
    for (const guide of this.task.guides) this.line(guide, "#6b7280", 3);
    this.recording.x.forEach((_, index) => this.ink(index));
  }
}
