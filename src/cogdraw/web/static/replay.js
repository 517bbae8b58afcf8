// A recording played back, with its timeline, and its measures beside the person's earlier visits.
import { api, choice, h, study } from "./parts.js";
import { svg } from "./svg.js";

const [LEFT, WIDTH, LANE] = [92, 490, 30];
const SPEEDS = { 1: "Real time", 2: "2 × as fast", 4: "4 × as fast", 8: "8 × as fast" };

/** The timeline, and a function that moves its cursor. */
function timeline({ strokes, lanes, duration_s, ticks_s, timed, from_instruction }, seek) {
  const at = (seconds) => LEFT + (WIDTH * seconds) / (duration_s || 1);
  const bottom = LANE * lanes.length;
  const cursor = svg("path", { class: "cursor" });
  const marks = strokes.map(({ part, label, lane, seconds }) => {
    const [x, y, end] = [at(seconds[0]), LANE * lane + 13, seconds.at(-1)];
    const title = svg("title", {}, timed ? `${part} ${seconds[0].toFixed(1)} to ${end.toFixed(1)} s` : part);
    return svg("g", {}, svg("rect", { x, y, width: Math.max(1, at(end) - x), height: 14, fill: lanes[lane].colour }, title),
      label ? svg("text", { x, y: y - 2, "font-size": 9 }, label) : []);
  });
  const axis = (timed ? ticks_s : []).flatMap((second) => [
    svg("path", { class: "grid", d: `M${at(second)} 8V${bottom + 3}` }),
    svg("text", { x: at(second), y: bottom + 15, "text-anchor": "middle" }, String(second)),
  ]);
  const caption = timed ? `Seconds from the ${from_instruction ? "instruction" : "first stroke"}` : "The recording has no sure time, so only the order is real";
  const picture = svg("svg", { class: "lanes", viewBox: `0 0 600 ${bottom + 32}`, role: "img", "aria-label": "When the pen was down, for each part of the drawing" },
    axis, svg("text", { x: LEFT, y: bottom + 29 }, caption), lanes.map(({ title }, lane) => svg("text", { y: LANE * lane + 24 }, title)), marks, cursor);
  picture.onpointerdown = picture.onpointermove = (event) => {
    const box = picture.getBoundingClientRect();
    if (event.buttons) seek((((event.clientX - box.left) / box.width) * 600 - LEFT) * (duration_s / WIDTH));
  };
  return [picture, (seconds) => cursor.setAttribute("d", `M${at(seconds)} 4V${bottom + 3}`)];
}

/** The sheet, and a function that shows it as it was at a moment. */
function sheet({ strokes, lanes, printed, set_aside, height }) {
  const lines = strokes.map(({ lane }) => svg("polyline", { stroke: lanes[lane].colour }));
  const counts = strokes.map(() => 0);
  const picture = svg("svg", { class: "sheet", viewBox: `0 0 1000 ${height}`, role: "img", "aria-label": "The drawing so far" },
    printed.map((points) => svg("polyline", { points: points.join(" "), stroke: "#b9bec5" })),
    set_aside.map((points) => svg("polyline", { points: [points[0], ...points].join(" "), class: "resting" })), lines);
  const show = (now) => strokes.forEach(({ points, seconds, cleared_s }, index) => {
    const count = now >= (cleared_s ?? Infinity) ? 0 : seconds.findLastIndex((second) => second <= now) + 1;
    // The first point is doubled, so that a dot shows.
    if (count !== counts[index]) lines[index].setAttribute("points", count ? [points[0], ...points.slice(0, count)].join(" ") : "");
    counts[index] = count;
  });
  return [picture, show];
}

function player(recording) {
  const end = recording.duration_s + 0.001;
  const button = h("button", { type: "button" }, "Play");
  const speed = choice(SPEEDS, { ariaLabel: "Speed" });
  const slider = h("input", { type: "range", min: 0, max: end, step: "any", ariaLabel: "Moment in the recording" });
  const elapsed = h("span", { hidden: !recording.timed });
  const [paper, showInk] = sheet(recording);
  const [lanes, showCursor] = timeline(recording, (seconds) => (pause(), show(seconds)));
  let now = end;
  let frame = null;

  function show(seconds) {
    slider.value = now = Math.min(Math.max(seconds, 0), end);
    elapsed.textContent = `${now.toFixed(1)} s`;
    showInk(now);
    showCursor(now);
  }
  function pause() {
    cancelAnimationFrame(frame);
    [frame, button.textContent] = [null, "Play"];
  }
  function play(before) {
    frame = requestAnimationFrame((time) => {
      show(now + ((time - (before ?? time)) / 1000) * speed.value);
      if (now < end && paper.isConnected) play(time);
      else pause();
    });
  }
  button.onclick = () => {
    if (frame !== null) return pause();
    if (now >= end) show(0);
    button.textContent = "Pause";
    play();
  };
  slider.oninput = () => (pause(), show(Number(slider.value)));
  show(end);
  return h("div", { className: "player" }, paper, h("div", {}, h("p", { className: "buttons" }, button, speed, slider, elapsed), lanes,
    recording.set_aside.length > 0 && h("p", { className: "said" }, "The pale smudges are contacts that were taken for a resting hand. They were not scored."),
    besideEarlier(recording)));
}

/** Hundredths are as fine as a tablet measures. */
function written(column, value) {
  if (value === null) return "–";
  if (column === "anchored") return value ? "yes" : "no";
  return String(typeof value === "number" ? Number(value.toFixed(2)) : value);
}

function besideEarlier({ measures, visits }, wanted = () => true) {
  if (!Object.keys(measures).length) return null;
  const heads = visits.map(({ name, upheld }, index) =>
    h("th", { scope: "col" }, h("bdi", {}, index === visits.length - 1 ? "This drawing" : `Visit ${name}`), !upheld && "*"));
  const rows = Object.entries(measures).filter(([column]) => wanted(column)).map(([column, title]) =>
    h("tr", {}, h("th", { scope: "row" }, title), visits.map(({ values }) => h("td", {}, written(column, values[column])))));
  return h("div", { className: "earlier" },
    h("table", {}, h("tr", {}, h("td"), heads), rows),
    visits.some(({ upheld }) => !upheld) && h("p", {}, "* The drawing waits for review, or a person read it otherwise, so its measures are in doubt."),
    h("p", {}, "No norms are shown, since none is known to hold on a tablet. Compare a person with their own earlier visits, on the same device."));
}

/** For a printout: the timeline, and the measures beside the person's earlier visits. Null if there is no replay. */
export async function processSummary(drawing) {
  const recording = await api("GET", `drawings/${drawing.id}/replay`).catch(() => null);
  const isMain = (column) => study.tests[drawing.test].measures.includes(column);
  return recording && h("div", { className: "process" }, timeline(recording, () => {})[0], recording.visits.length > 1 && besideEarlier(recording, isMain));
}

/** For any drawing that is a pen recording. Nothing is fetched until it is opened. */
export function replay(drawing, blind = false) {
  const details = h("details", { className: "replay" }, h("summary", {}, blind ? "Replay" : "Replay and earlier visits"));
  const load = () => api("GET", `drawings/${drawing.id}/replay`, { blind }).then(player, ({ message }) => h("p", {}, `There is no replay: ${message}`));
  details.addEventListener("toggle", async () => details.append(await load()), { once: true });
  // Its keys work its own controls, and must not rate the drawing.
  details.onkeydown = (event) => event.stopPropagation();
  return details;
}
