// The page's frame: one view at a time, chosen by the address.
import { addView } from "./add.js";
import * as batch from "./batch.js";
import { dismissView } from "./dismiss.js";
import { exportView } from "./export.js";
import { instructionsView } from "./instructions.js";
import { BLIND, button, complain, countWaiting, empty, fill, given, h, isBlind, link, refreshStudy, study } from "./parts.js";
import { peopleView, unownedView } from "./people.js";
import { personView } from "./person.js";
import { questionsView } from "./questions.js";
import { drawingView, queueView } from "./rating.js";
import { raterName, startView } from "./review.js";
import { settingsView } from "./settings.js";
import { visitView } from "./visit.js";

/** For a view that cannot be shown without its scores. */
const sighted = (view) => (...parts) => !isBlind() ? view(...parts) :
  empty("This is hidden while you rate blind", h("p", {}, "It would show you scores."), link("Stop rating blind", "#review", "button"));

/** Each with the tab that it belongs to. */
const VIEWS = {
  add: [addView, "add"],
  visit: [visitView, "visit"],
  instructions: [instructionsView, "visit"],
  review: [(number, signal) => (number ? drawingView(number, signal) : startView()), "review"],
  rate: [queueView, "review"],
  dismiss: [sighted(dismissView), "review"],
  questions: [questionsView, "questions"],
  people: [peopleView, "people"],
  unowned: [unownedView, "people"],
  person: [personView, "people"],
  export: [sighted(exportView), "export"],
  settings: [sighted(settingsView), "settings"],
};
/** These use none of the study's counts or settings, so they need not wait to learn them again. */
const AT_ONCE = ["rate", "people", "unowned", "person"];
const [main, element] = [document.querySelector("main"), (id) => document.getElementById(id)];
let leaving = new AbortController();

function showHeader() {
  const [waiting, name] = [countWaiting(), raterName()];
  document.title = `${study.name} · cogdraw`;
  element("study").textContent = study.examples ? "Examples, not kept" : study.name;
  Object.assign(element("waiting"), { textContent: waiting.toLocaleString(), hidden: !waiting || isBlind() });
  element("questions").textContent = study.questions.toLocaleString();
  element("questions").parentElement.hidden = !study.questions;
  fill(element("rater"), given(name), isBlind() && h("span", { className: "badge blind" }, "Blind"));
  element("rater").hidden = !name && !isBlind();
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [name, argument] = location.hash.slice(1).split("/");
  const [view, tab] = Object.hasOwn(VIEWS, name) ? VIEWS[name] : VIEWS.add;
  complain("");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.inert = true;
  const build = async () => view(argument && decodeURIComponent(argument), signal);
  const content = await (study.identity && AT_ONCE.includes(name) ? Promise.all([build(), refreshStudy()]).then(([built]) => built) : refreshStudy().then(build))
    .catch((error) => empty("This could not be shown", h("p", {}, error.message), button("Try again", show, "main")));
  if (signal.aborted) return;
  fill(main, content);
  main.inert = false;
  scrollTo(0, 0);
  document.activeElement.blur();
  main.querySelector("[autofocus]")?.focus();
  for (const one of document.querySelectorAll("nav a")) one.ariaCurrent = one.hash === `#${tab}` ? "page" : null;
  dispatchEvent(new Event("viewshown"));
}

addEventListener("unhandledrejection", (event) => {
  complain(event.reason.message);
  // A plain error is a refusal that was meant. Any other is a fault in this page, and belongs in the console too.
  if (event.reason.name === "Error") event.preventDefault();
});
addEventListener("studychange", showHeader);
addEventListener("studychange", batch.resume, { once: true });
addEventListener("hashchange", show);
addEventListener("storage", ({ key }) => key === BLIND && (fill(main), show()));
// A file that is dropped outside the Add tab would otherwise take the page's place.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
show();
