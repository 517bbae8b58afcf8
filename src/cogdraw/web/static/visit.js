// The Draw tab: start a visit on a touch screen, and see to those that are still open.
import { heldDrawings } from "./held.js";
import { chosenInstructions, instructionChoice } from "./instructions.js";
import * as outbox from "./outbox.js";
import { api, complain, field, h, refreshStudy, study } from "./parts.js";

const ASK_EVERY_MS = 3000;

const offered = () => Object.entries(study.tests).flatMap(([test, { tasks }]) => Object.entries(tasks).map(([key, task]) => ({ key, test, ...task })));
const text = (name, value = "") => h("input", { name, value, maxLength: 100, autocomplete: "off", size: 12 });
const whose = ({ participant, visit }) => h("bdi", {}, [participant, visit].filter(Boolean).join(", visit "));

/** The study's tests are ticked. Of two tasks that would fill the same place in a visit, only one can be. */
function taskBoxes() {
  const tasks = offered();
  const inStudy = (test) => test in study.settings || !tasks.some((task) => task.test in study.settings);
  const boxes = tasks.map(({ key, test }) => h("input", { type: "checkbox", name: "tests", value: key, checked: key === test && inStudy(test) }));
  return tasks.map((task, index) => {
    boxes[index].onchange = () => tasks.forEach((other, place) => {
      if (other !== task && other.test === task.test && other.condition === task.condition) boxes[place].checked = false;
    });
    return h("label", { className: "tick" }, boxes[index], task.title);
  });
}

const askedFields = () => Object.entries(study.tests).flatMap(([test, { asked }]) =>
  asked.map((option) => field(option.title, text(option.name, study.settings[test]?.[option.name] ?? option.default))));

function handOver(owner, { here, tablet, qr_code }) {
  return h("div", { className: "hand-over" },
    qr_code && h("img", { className: "qr", src: qr_code, alt: tablet }),
    h("div", {},
      h("h2", {}, "For ", whose(owner)),
      h("p", {}, qr_code
        ? "Scan this with the tablet. For 12 hours it can hand in these drawings, and it sees nothing else."
        : "To use a tablet on the clinic's network, start cogdraw serve with --tablet."),
      h("p", {}, "Open it when the person is ready, since the time to their first stroke counts from then."),
      h("p", { className: "controls" },
        h("a", { className: "button main", href: here, target: "_blank" }, "Draw on this screen"),
        h("a", { href: `#person/${encodeURIComponent(owner.participant)}` }, "See the results"))));
}

function openVisit(visit, { reopen, close }) {
  const titles = Object.fromEntries(offered().map(({ key, title }) => [key, title]));
  const those = (done) => Object.keys(visit.tasks).filter((key) => visit.tasks[key] === done).map((key) => titles[key]).join("; ");
  const started = new Date(visit.started_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("li", {},
    h("div", {}, h("b", {}, whose(visit)), h("small", {}, `Started ${started}.`, visit.expired && " Its link has expired.")),
    h("div", {}, `Still to come: ${those(false)}`, those(true) && h("small", {}, `Handed in: ${those(true)}`)),
    h("div", { className: "controls" },
      h("button", { onclick: () => reopen(visit) }, "Open again"), h("button", { onclick: () => close(visit) }, "Close")));
}

export async function visitView(_, signal) {
  const [links, list] = [h("div"), h("ul", { className: "open-visits" })];
  const open = h("section", {}, h("h2", {}, "Open visits"),
    h("p", { className: "said" }, "Open a visit again on the same device, and it goes on from the last stroke."), list);
  let listed;

  async function refresh() {
    const visits = await api("GET", "visits");
    if (JSON.stringify(visits) === listed) return;
    if (listed) await refreshStudy();
    listed = JSON.stringify(visits);
    open.hidden = !visits.length;
    list.replaceChildren(...visits.map((visit) => openVisit(visit, { reopen, close })));
    // A code that stayed on the screen could be scanned for the next person.
    if (!visits.some(({ key }) => key === links.dataset.key)) links.querySelectorAll(".qr, .button, p:not(.controls)").forEach((part) => part.remove());
  }
  async function show(made) {
    links.dataset.key = made.key;
    links.replaceChildren(handOver(made, made));
    links.scrollIntoView({ block: "nearest" });
    await refresh();
  }
  const reopen = async ({ key }) => show(await api("POST", `visits/${key}/links`));
  async function close({ key, participant }) {
    if (!confirm(`Close the visit of ${participant}? Its other tasks will not be done. A finished drawing that a device still holds will be taken all the same.`)) return;
    await api("DELETE", `visits/${key}`);
    await refresh();
  }
  async function start(event) {
    event.preventDefault();
    complain("");
    links.replaceChildren();
    const given = new FormData(event.target);
    await show(await api("POST", "visits", {}, { ...Object.fromEntries(given), tests: given.getAll("tests"), ...chosenInstructions(event.target) }));
  }

  const [words] = await Promise.all([instructionChoice(), refresh()]);
  const asking = setInterval(() => refresh().catch(() => {}), ASK_EVERY_MS);
  signal.aborted ? clearInterval(asking) : signal.addEventListener("abort", () => clearInterval(asking));
  const form = h("form", { onsubmit: start },
    h("p", { className: "controls" }, field("Participant", text("participant")), field("Visit", text("visit")), askedFields()),
    h("fieldset", { className: "controls tasks" }, h("legend", {}, "Tasks"), taskBoxes()),
    words,
    h("p", { className: "controls" }, h("button", { className: "main" }, "Start the visit")));
  form.elements.wording.onchange();
  return h("div", {}, h("section", {}, h("h1", {}, "Draw with a pen or a finger"), form, links), open, heldDrawings());
}

// A drawing that was made on this screen may have been left behind by a tab that was closed too soon.
outbox.sendAll();
