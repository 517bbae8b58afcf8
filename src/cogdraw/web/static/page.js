// The page's frame: one view at a time, chosen by the address.
import { addView } from "./add.js";
import { instructionsView } from "./instructions.js";
import { complain, countWaiting, h, refreshStudy, study } from "./parts.js";
import { peopleView, personView } from "./people.js";
import { reviewView } from "./review.js";
import { visitView } from "./visit.js";

function exportView() {
  const waiting = countWaiting();
  const link = (suffix, text) => h("a", { className: "button", href: `/api/export.${suffix}` }, text);
  return h("section", {},
    h("h1", {}, `Export ${study.name}`),
    h("p", {}, "One row for each drawing, with its final score: a person's if there is one, else the machine's if it was sure."),
    waiting > 0 && h("p", { className: "doubts" }, `${waiting} still wait for a person, and their final score will be empty.`),
    Object.keys(study.counts).length === 0
      ? h("p", {}, "There is nothing to export yet.")
      : h("p", { className: "controls" }, link("xlsx", "Excel"), link("csv", "CSV"), link("jsonl", "JSON Lines")),
    h("p", {}, "For REDCap, run: ", h("code", {}, `cogdraw export ${study.name} --out import.csv --redcap`)));
}

const VIEWS = { add: addView, visit: visitView, instructions: instructionsView, review: reviewView, people: peopleView, person: personView, export: exportView };
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [name, argument] = (location.hash.slice(1) || "add").split("/");
  complain("");
  await refreshStudy();
  const view = await (VIEWS[name] ?? addView)(argument && decodeURIComponent(argument), signal);
  if (signal.aborted) return;
  document.querySelector("main").replaceChildren(view);
  document.activeElement.blur();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
}

const rater = document.querySelector("#rater");
rater.value = sessionStorage.rater ?? "";
rater.oninput = () => (sessionStorage.rater = rater.value);
addEventListener("unhandledrejection", (event) => complain(event.reason.message));
addEventListener("hashchange", show);
show();
