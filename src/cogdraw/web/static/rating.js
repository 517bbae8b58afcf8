// Rating drawings, from a queue or one by itself.
//
// Every key and button is a step, and the steps are taken strictly in turn. So a key that is pressed during a save is
// neither lost nor given to the drawing that has just been saved.
import { boxDrawing } from "./boxing.js";
import { personLink } from "./card.js";
import { Entry } from "./entry.js";
import { changeOwner } from "./owner.js";
import { described, heading, record, scaleRows, viewer } from "./panel.js";
import { api, ask, button, counted, download, empty, fill, go, h, isBlind, link, recall, refreshStudy, remember, textInput } from "./parts.js";
import { replay } from "./replay.js";
import { QUEUES, askName, raterName, startView } from "./review.js";

const KEYS = { "0–10": "score", "↑ ↓": "scale", "–": "cannot be scored", V: "view", B: "wrong drawing" };
/** A second press within this time is taken for a bounce. */
const BOUNCE_MS = 250;
const COUNT_AFTER_MS = 120;
const MOST_UNDONE = 200;

/** With a `number`, that one drawing. Otherwise the queue that `sitting` names. */
async function ratingScreen(number, sitting, signal) {
  const [rater, blind] = [raterName(), isBlind()];
  const [stage, figure, scales, buttons, left] = [h("div", { className: "stage" }), h("figure"), h("div"), h("div", { className: "controls" }), h("span")];
  const said = h("p", { role: "status", className: "outcome-line" });
  const note = textInput("note", "", { maxLength: 2000, placeholder: "A note, if you need one", ariaLabel: "Note" });
  /** `drawing` is null if nothing waits, and undefined if the next could not be fetched. */
  let drawing, entry, view, attempt, counting;
  let [steps, working, lastSaved] = [[], false, -Infinity];

  const say = (text, bad = false) => Object.assign(said, { textContent: text }).classList.toggle("bad", bad);
  const keep = () => number || remember("sitting", { ...sitting, done: sitting.done.slice(-MOST_UNDONE) });
  const settles = () => entry.scales.some(({ disputed }) => disputed) && sitting.scope !== "all";

  /** `action` is told whether the drawing that it meets could have been seen when it was asked for. */
  const step = (action) => async () => {
    steps.push([action, !working && performance.now() - lastSaved > BOUNCE_MS]);
    if (working) return;
    stage.ariaBusy = working = true;
    for (let next; (next = steps.shift()) && !signal.aborted; ) {
      try {
        await next[0](next[1]);
      } catch (error) {
        // They were meant for a drawing that has not come, or for the scale after one that was refused.
        say(`${error.message}${steps.length ? " The keys that followed were not used." : ""}`, true);
        steps = [];
      }
    }
    stage.ariaBusy = working = false;
  };
  const onDrawing = (action) => step((seen) => drawing && action(seen));
  const onScales = (action) => onDrawing(() => {
    if (drawing.unreadable) return;
    action();
    showScales();
    if (said.classList.contains("bad")) say("");
  });

  function showScales() {
    fill(scales, !drawing.unreadable && scaleRows(drawing, entry, (index, score) => onScales(() => entry.set(index, score))()));
    if (entry.touched) scales.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
  const showPicture = (kind) => fill(figure, viewer(drawing, (view = kind), showPicture, actions.b));

  function showButtons() {
    const keyed = (text, key, className) => button([text, h("kbd", {}, key)], actions[key.toLowerCase()], className);
    fill(buttons,
      drawing && !drawing.unreadable && [keyed(settles() ? "Settle" : blind ? "Save" : "Accept", "Enter", "main"), keyed("Nothing to score", "X")],
      drawing && !number && keyed("Skip", "S"),
      Object.assign(keyed("Undo", "U"), { disabled: !sitting.done.length }));
  }

  async function open(next, typed = {}) {
    [drawing, entry, note.value] = [next, next && new Entry(next), typed.note ?? ""];
    note.blur();
    showButtons();
    if (next === undefined) return fill(stage, empty("The next drawing could not be fetched", button("Try again", actions.enter, "main")));
    if (next === null) return fill(stage, finished());
    Object.assign(entry.scores, typed.scores);
    showPicture(drawing.pictures[0]);
    fill(stage, h("article", { id: `drawing-${drawing.id}`, className: "rating" }, figure,
      h("div", { className: "panel" }, heading(drawing), scales, !drawing.unreadable && note,
        record(drawing, rater, (id) => onDrawing(() => withdraw(id))()),
        drawing.recorded && replay(drawing, blind),
        h("p", { className: "controls more" },
          button("Change whose it is", onDrawing(reassign), "quiet"),
          drawing.replaced_by && button("Make this one count", onDrawing(restore), "quiet"),
          !drawing.unreadable && button("Download", () => download("GET", `pages/${drawing.page_id}/original`), "quiet"),
          button("Remove", onDrawing(remove), "quiet danger")))));
    showScales();
    scrollTo(0, 0);
    await figure.querySelector("img")?.decode().catch(() => {});
  }

  function finished() {
    const passed = sitting.skipped.length;
    const again = step(() => ((sitting.skipped = []), keep(), advance()));
    return empty(passed ? "Nothing else is waiting" : "Nothing is waiting",
      passed > 0 && h("p", {}, `You passed over ${counted(passed, "drawing")}, or rated only a part.`),
      h("p", { className: "controls" }, passed > 0 && button("Go back to those", again, "main"), link("Choose another queue", "#review", "button")));
  }

  /** Counting a large study takes a moment, so it waits until the drawing is on the screen. */
  function count() {
    clearTimeout(counting);
    counting = setTimeout(async () => {
      const [lengths] = await Promise.all([number || api("GET", "queues", { rater, test: sitting.test }), refreshStudy()]).catch(() => []);
      if (lengths && !number) left.textContent = `${lengths[sitting.scope].toLocaleString()} left`;
    }, COUNT_AFTER_MS);
  }

  const fetchOne = async (id) => {
    const found = await api("GET", `drawings/${id}`);
    return sitting.scope === "disputed" ? { ...found, disputed: await api("GET", `drawings/${id}/disputed`) } : found;
  };

  /** `before` is what has just succeeded, which a failure here must not deny. */
  async function advance(before = "") {
    const { scope, test, skipped } = sitting;
    try {
      await open(await (number ? fetchOne(number) : api("GET", "queue", { scope, test, rater, skip: skipped })));
    } catch (error) {
      await open(undefined);
      throw new Error(`${before} ${error.message}`);
    }
    say(before);
    count();
  }

  async function save(scores, deliberate) {
    if (drawing.unreadable) return;
    if (!deliberate) throw new Error("This drawing had only just come, so it is not saved. Look at it, and press the key again.");
    if (!Object.keys(scores).length) throw new Error("Give a score first, or press X if there is nothing to score.");
    const rating = { rater, scores, note: note.value, blind, settles: settles() };
    // If the answer is lost, the same rating goes again under the same key, and is stored once.
    const same = JSON.stringify([drawing.id, rating]);
    if (attempt?.same !== same) attempt = { same, key: crypto.randomUUID() };
    lastSaved = performance.now();
    const { id } = await api("POST", `drawings/${drawing.id}/ratings`, {}, { ...rating, key: attempt.key }).catch((error) => {
      throw new Error(`${error.message} ${error.status ? "It was not saved." : "Save it again: it will not be stored twice."}`);
    });
    attempt = null;
    const lacking = entry.scales.filter(({ column }) => !(column in scores)).map(({ title }) => title);
    if (lacking.length) sitting.skipped.push(drawing.id);
    sitting.done.push({ drawing: drawing.id, rating: id, scores: entry.scores, note: note.value });
    keep();
    const what = Object.values(scores).every((score) => score === null) ? "nothing to score" : described(drawing, scores);
    await advance(`Saved: ${what}.${lacking.length ? ` You have not rated ${lacking.join(", ")}.` : ""}`);
  }

  function accept(seen) {
    if (!drawing) return advance();
    if (entry.slipped) {
      entry.slipped = false;
      throw new Error("A key was refused, so later ones may be on the wrong scale. Check the scores, and press Enter again.");
    }
    return save({ ...entry.scores }, seen || entry.touched);
  }

  function skip() {
    if (number) return;
    sitting.skipped.push(drawing.id);
    sitting.done.push({ drawing: drawing.id, scores: entry.scores, note: note.value });
    keep();
    return advance("Skipped.");
  }

  /** The last thing done, be it a rating or a skip. */
  async function undo() {
    const last = sitting.done.at(-1);
    if (!last) throw new Error("There is nothing to undo.");
    // A refusal means that the drawing has been removed, and its rating with it.
    if (last.rating) await api("DELETE", `ratings/${last.rating}`, { rater }).catch((error) => error.status === 422 || Promise.reject(error));
    sitting.done.pop();
    sitting.skipped = sitting.skipped.filter((id) => id !== last.drawing);
    keep();
    await open(await fetchOne(last.drawing), last);
    say(last.rating ? "Undone: your rating of this drawing is withdrawn." : "Back at the drawing that you skipped.");
    count();
  }

  /** After a change that is not to its scores, what was typed stays. */
  const reopen = async (text) => (await open(await fetchOne(drawing.id), { scores: entry.scores, note: note.value }), say(text), refreshStudy());
  const reassign = async () => (await changeOwner(drawing)) && reopen("Changed.");
  const restore = () => api("POST", `drawings/${drawing.id}/choice`, {}, {}).then(() => reopen("This drawing now counts."));

  async function withdraw(id) {
    await api("DELETE", `ratings/${id}`, { rater });
    sitting.done = sitting.done.filter(({ rating }) => rating !== id);
    keep();
    await open(await fetchOne(drawing.id));
    say("Your rating is withdrawn.");
    count();
  }

  async function box() {
    const boxed = drawing.pictures.includes("page") && (await boxDrawing(drawing, drawing));
    if (!boxed) return;
    if (number && boxed.id !== drawing.id) return location.replace(`#review/${boxed.id}`);
    await open(boxed, { note: note.value });
    say("The drawing in your box has been scored.");
    count();
  }

  async function remove() {
    const text = h("p", {}, "It goes for good, with its scores and ratings. To keep it on record, choose “Nothing to score” instead.");
    if (!(await ask("Remove this drawing?", text, [["Remove it", () => api("DELETE", `drawings/${drawing.id}`)]], "danger"))) return;
    if (number) go(drawing.participant === null ? "#unowned" : personLink(drawing.participant));
    else await advance("Removed.");
  }

  const actions = {
    enter: step(accept),
    x: onDrawing((seen) => save(Object.fromEntries(entry.scales.map(({ column }) => [column, null])), seen)),
    s: onDrawing(skip),
    u: step(undo),
    v: onDrawing(() => showPicture(drawing.pictures[(drawing.pictures.indexOf(view) + 1) % drawing.pictures.length])),
    b: onDrawing(box),
    "-": onScales(() => entry.set(entry.cursor, null)),
    arrowdown: onScales(() => entry.move(1)),
    arrowup: onScales(() => entry.move(-1)),
    ...Object.fromEntries([...Array(10).keys()].map((figure) => [figure, onScales(() => entry.type(figure))])),
  };

  addEventListener("keydown", (event) => {
    const [key, { target }] = [event.key.toLowerCase(), event];
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    if (target === note && key === "escape") return note.blur();
    if (key === "enter" ? target !== note && target.matches("a, button, summary") : target.matches("input, select")) return;
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    // What is typed next is for the scales, and not for the note of the next drawing.
    if (key === "enter") note.blur();
    if (!event.repeat || key.startsWith("arrow")) actions[key]();
  }, { signal });

  await (number ? open(await fetchOne(number)) : advance());
  // A button that took the focus would take the next Enter too.
  function onmousedown(event) {
    if (!event.target.closest("button, summary")) return;
    event.preventDefault();
    document.activeElement.blur();
  }
  return h("div", { className: "reviewing", onmousedown },
    stage,
    h("footer", {}, buttons, said,
      h("p", { className: "keys" }, !number && h("b", {}, `${QUEUES[sitting.scope][0]}: `, left),
        Object.entries(KEYS).map(([key, meaning]) => h("span", {}, h("kbd", {}, key), ` ${meaning}`)))));
}

export const drawingView = (number, signal) => (raterName() ? ratingScreen(number, { skipped: [], done: [] }, signal) : askName());

export function queueView(_, signal) {
  const sitting = recall("sitting");
  return sitting && raterName() ? ratingScreen(null, sitting, signal) : startView();
}
