// The review queue. Enter accepts what is shown; figures correct it.
import { api, choice, complain, field, h, heading, legend, named, picture, reasons, refreshStudy, row, study } from "./parts.js";

const SCOPES = { review: "Doubtful drawings", disputed: "Raters disagree", all: "All that I have not rated" };
const KEYS = { Enter: "accept", "0–10": "score", "↑ ↓": "scale", X: "nothing to score", V: "other view", S: "skip", U: "undo" };

const described = (scores) => Object.entries(scores).map(([scale, score]) => `${named(scale)} ${score ?? "none"}`).join(", ");

/** With `only`, that one drawing; otherwise the queue. */
export async function reviewView(only, signal) {
  const rater = document.querySelector("#rater");
  const scope = choice(SCOPES, { name: "scope" });
  scope.value = sessionStorage.scope ?? "review";
  const blind = h("input", { type: "checkbox", name: "blind", checked: !only && sessionStorage.blind === "true" });
  const note = h("input", { name: "note", maxLength: 2000, autocomplete: "off" });
  const stage = h("div");
  const said = h("p", { role: "status", className: "said" });
  const [skipped, rated] = [[], []];
  let drawing, scores, active, view, busy, typed;

  const scales = () => Object.entries(study.tests[drawing.test].scales).filter(([scale]) => drawing.scales.includes(scale));

  function open(next) {
    [drawing, active, view, note.value] = [next, 0, 0, ""];
    // What raters agree on is offered again, and what they dispute must be chosen.
    const offered = (scale) => {
      const { score, source } = drawing.finals[scale];
      const offer = source === "unreviewed" ? drawing.machine.suggested[scale] : score;
      return source === "disputed" || (source === "unreviewed" && offer === null) ? [] : [[scale, offer]];
    };
    scores = drawing?.machine ? Object.fromEntries(scales().flatMap(([scale]) => offered(scale))) : {};
    render();
  }

  const advance = async () =>
    open(await (only
      ? api("GET", `drawings/${only}`)
      : api("GET", "queue", { scope: scope.value, rater: rater.value, blind: blind.checked, skip: skipped })));

  function set(index, score) {
    const [scale, allowed] = scales()[index];
    if (!allowed.includes(score)) return complain(`${named(scale)} is one of ${allowed.join(", ")}.`);
    [scores[scale], active] = [score, Math.min(index + 1, scales().length - 1)];
    render();
  }

  async function save(given) {
    if (!rater.value.trim()) return rater.focus(), complain("Type your name at the top first. Each rating is kept under it.");
    if (Object.keys(given).length === 0) return complain("Give a score first, or press X if there is nothing to score.");
    const contested = Object.values(drawing.finals).some(({ source }) => source === "disputed" || source === "settled");
    const settles = contested || (!only && scope.value === "disputed");
    const rating = { rater: rater.value, scores: given, note: note.value, blind: blind.checked, settles };
    rated.push([(await api("POST", `drawings/${drawing.id}/ratings`, {}, rating)).id, rater.value]);
    said.textContent = `Saved: ${described(given)}`;
    await Promise.all([advance(), refreshStudy()]);
  }

  async function undo() {
    if (rated.length === 0) return complain("There is nothing to undo.");
    const [id, name] = rated.at(-1);
    open(await api("DELETE", `ratings/${id}`, { rater: name, blind: blind.checked }));
    rated.pop();
    said.textContent = "Undone";
    await refreshStudy();
  }

  async function reassign() {
    const participant = prompt("Participant", drawing.participant ?? "");
    const visit = participant === null ? null : prompt("Visit", drawing.visit ?? "");
    if (visit !== null) open(await api("PATCH", `drawings/${drawing.id}`, {}, { participant, visit }));
  }

  async function remove() {
    if (!confirm("Remove this drawing, with its scores and ratings, for good?")) return;
    await api("DELETE", `drawings/${drawing.id}`);
    location.hash = drawing.participant ? `person/${encodeURIComponent(drawing.participant)}` : "add";
  }

  /** One thing at a time, so that a quick second keystroke cannot rate a drawing that nobody has seen. */
  const guarded = (action) => async () => {
    if (busy || (!drawing && action !== undo && action !== advance)) return;
    stage.ariaBusy = busy = true;
    complain("");
    document.activeElement.blur();
    try {
      await action();
      await stage.querySelector("img")?.decode().catch(() => {});
    } finally {
      stage.ariaBusy = busy = false;
    }
  };
  const actions = {
    enter: guarded(() => save(scores)),
    x: guarded(() => save(Object.fromEntries(scales().map(([scale]) => [scale, null])))),
    s: guarded(() => (skipped.push(drawing.id), advance())),
    u: guarded(undo),
    v: guarded(() => ((view = (view + 1) % Math.max(1, drawing.pictures.length)), render())),
  };

  function ratings() {
    const standing = drawing.ratings.filter((rating) => !rating.withdrawn_at);
    return standing.map((r) => h("p", { className: "said" }, h("b", {}, r.rater), ` (${new Date(r.rated_at).toLocaleString()}): ${described(r.scores)}. ${r.note}`));
  }

  function render() {
    if (!drawing) {
      const rest = skipped.length ? `, apart from the ${skipped.length} that you skipped` : "";
      return stage.replaceChildren(h("section", {}, h("h1", {}, `Nothing is waiting${rest}`), h("button", { onclick: actions.u }, "Undo")));
    }
    const buttons = ([scale, allowed], index) => {
      const button = (score) =>
        h("button", { ariaPressed: scores[scale] === score, onclick: (event) => (event.target.blur(), set(index, score)) }, String(score));
      return Object.assign(row(named(scale), allowed.map(button)), { className: index === active ? "active" : "" });
    };
    const typing = document.activeElement === note;
    stage.replaceChildren(h("article", { id: `drawing-${drawing.id}` },
      h("figure", {}, picture(drawing, drawing.pictures[view]), drawing.pictures[view] === "evidence" && legend(drawing.test)),
      h("div", {}, heading(drawing),
        drawing.time_asked && h("p", { className: "said" }, `Time asked: ${drawing.time_asked}`),
        drawing.machine?.doubts.length > 0 && reasons(drawing)[0],
        h("table", { className: "rating" }, scales().map(buttons)),
        field("Note", note),
        h("p", { className: "controls" },
          h("button", { className: "main", onclick: actions.enter }, drawing.state === "disputed" ? "Settle" : blind.checked ? "Save" : "Accept"),
          h("button", { onclick: actions.x }, "Nothing to score"),
          drawing.pictures.length > 1 && h("button", { onclick: actions.v }, "Other view"),
          !only && h("button", { onclick: actions.s }, "Skip"),
          h("button", { onclick: actions.u }, "Undo"),
          only && h("button", { onclick: guarded(reassign) }, "Change whose it is"),
          only && h("button", { onclick: guarded(remove) }, "Remove")),
        ratings(),
        drawing.machine && [h("h3", {}, "The machine's reading"), reasons(drawing).slice(1)])));
    if (typing) note.focus();
  }

  addEventListener("keydown", (event) => {
    const [key, before] = [event.key.toLowerCase(), active];
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === rater && key === "enter") return rater.blur(), complain("");
    if (event.target.matches("input, select, button, a") && !(event.target === note && key === "enter")) return;
    if (key in actions) actions[key]();
    else if (!drawing || busy) return;
    else if (/^[0-9]$/.test(key)) complain(""), set(active, (typed === `${active}:1` && key === "0" && scales()[active][1].includes(10)) ? 10 : Number(key));
    else if (key === "arrowdown" || key === "arrowup") (active = (active + scales().length + (key === "arrowup" ? -1 : 1)) % scales().length), render();
    else return;
    typed = `${before}:${key}`;
    event.preventDefault();
  }, { signal });
  scope.onchange = blind.onchange = () => {
    Object.assign(sessionStorage, { scope: scope.value, blind: blind.checked });
    guarded(advance)();
  };
  rater.addEventListener("change", () => scope.value === "all" && advance(), { signal });

  await advance();
  return h("div", {},
    !only && h("p", { className: "controls" }, field("Queue", scope), h("label", { className: "tick" }, blind, "Blind: hide the machine's score")),
    stage, said,
    h("p", { className: "keys" }, Object.entries(KEYS).map(([key, meaning]) => h("span", {}, h("kbd", {}, key), ` ${meaning}`))));
}
