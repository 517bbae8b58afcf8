// The way into reviewing. Who rates, what, and whether blind are all chosen before any drawing is shown.
import { BLIND, api, checkbox, choice, counted, field, fill, go, h, isBlind, link, option, recall, remember, study, textInput, tick, titled } from "./parts.js";

export const QUEUES = {
  review: ["Doubtful drawings", "The machine was not sure of a score. The most doubtful come first."],
  disputed: ["Raters disagree", "Your score settles the point on which they differ."],
  all: ["All that I have not rated", "For a second rating, in the order in which they were added."],
};

export const raterName = () => recall("rater", "");

/** `begin` is given the form's values, once the name and blindness are set. */
export function raterForm(more, action, begin) {
  const name = textInput("rater", raterName(), { required: true, pattern: String.raw`\s*[^=+@\s\-].*`, title: "A name cannot begin with =, +, - or @.", size: 22, autofocus: true });
  const blind = checkbox("blind", isBlind());
  function onsubmit(event) {
    event.preventDefault();
    // What someone else did is not this rater's to undo.
    remember("sitting", null);
    remember("rater", name.value.trim());
    if (blind.checked) localStorage.setItem(BLIND, "true");
    else localStorage.removeItem(BLIND);
    begin(Object.fromEntries(new FormData(event.target)));
  }
  return h("form", { className: "start", onsubmit },
    field("Your name", name, "Each rating is kept under it."), more,
    tick(blind, h("b", {}, "Rate blind"), h("small", {}, "The machine's scores and other people's are hidden on every tab, until you turn this off here.")),
    h("p", { className: "controls" }, h("button", { className: "main" }, action)));
}

export async function startView() {
  const last = recall("sitting", { scope: "review", test: "" });
  const lengths = Object.fromEntries(Object.keys(QUEUES).map((scope) => [scope, h("span", { className: "length" })]));
  const tests = Object.keys(study.settings).map((name) => [name, study.tests[name].title]);
  const test = choice({ "": "All tests", ...Object.fromEntries(tests) }, { name: "test", value: last.test });
  const queues = h("fieldset", {}, h("legend", {}, "Queue"),
    Object.entries(QUEUES).map(([scope, texts]) => option("scope", scope, scope === last.scope, ...texts, lengths[scope])));
  const form = raterForm([queues, tests.length > 1 && field("Test", test)], "Start reviewing", ({ scope }) => {
    remember("sitting", { scope, test: test.value, skipped: [], done: [] });
    go("#rate");
  });
  const blanks = h("div");
  let asked = 0;

  async function count() {
    const [turn, { rater, blind }] = [++asked, form.elements];
    const found = await api("GET", "queues", { rater: rater.value, test: test.value });
    if (turn !== asked) return;
    // How many are doubtful or disputed says something about the scores.
    for (const scope in QUEUES) lengths[scope].textContent = blind.checked && scope !== "all" ? "" : found[scope].toLocaleString();
    fill(blanks, found.empty > 0 && !blind.checked && !isBlind() && h("section", { className: "titled" },
      h("h2", {}, `${counted(found.empty, "page")} with no drawing found`, h("small", {}, "Blank pages and covers can be dismissed together.")),
      link("Look through them", "#dismiss", "button")));
  }
  form.oninput = ({ target }) => {
    // A second rating is worth little unless it is blind.
    if (target.name === "scope" && target.value === "all") form.elements.blind.checked = true;
    count();
  };
  await count();
  return h("div", { className: "narrow" }, titled("Review"), h("section", {}, form), blanks);
}

/** In place of a view that stores ratings, until it is known whose they are. */
export const askName = () => h("div", { className: "narrow" }, titled("Who is rating?"), h("section", {}, raterForm([], "Go on", () => go())));
