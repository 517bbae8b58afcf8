// The Draw tab: start a visit on a touch screen, and see to those that are still open.
import { heldDrawings } from "./held.js";
import { chosenInstructions, instructionChoice } from "./instructions.js";
import * as outbox from "./outbox.js";
import { ownerFields, settle } from "./owner.js";
import { api, ask, button, checkbox, complain, field, given, h, link, moment, refreshStudy, study, textInput, tick, titled } from "./parts.js";

const ASK_EVERY_MS = 3000;

const offered = () => Object.entries(study.tests).flatMap(([test, { tasks }]) => Object.entries(tasks).map(([key, task]) => ({ key, test, ...task })));
const today = () => new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 10);
const whose = ({ participant, visit }) => given([participant, visit].filter(Boolean).join(", visit "));

/** The study's tests are ticked. Of two tasks that would fill the same place in a visit, only one can be. */
function taskBoxes() {
  const tasks = offered();
  const inStudy = (test) => test in study.settings || !tasks.some((task) => task.test in study.settings);
  const boxes = tasks.map(({ key, test }) => checkbox("tests", key === test && inStudy(test), { value: key }));
  return tasks.map((task, index) => {
    boxes[index].onchange = () => tasks.forEach((other, place) => {
      if (other !== task && other.test === task.test && other.condition === task.condition) boxes[place].checked = false;
    });
    return tick(boxes[index], task.title);
  });
}

const askedFields = () => Object.entries(study.tests).flatMap(([test, { asked }]) =>
  asked.map((option) => field(option.title, textInput(option.name, study.settings[test]?.[option.name] ?? option.default))));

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
        link("See the results", `#person/${encodeURIComponent(owner.participant)}`))));
}

function openVisit(visit, { reopen, close }) {
  const titles = Object.fromEntries(offered().map(({ key, title }) => [key, title]));
  const those = (done) => Object.keys(visit.tasks).filter((key) => visit.tasks[key] === done).map((key) => titles[key]).join("; ");
  return h("li", {},
    h("div", {}, h("b", {}, whose(visit)), h("small", {}, `Started ${moment(visit.started_at)}.`, visit.expired && " Its link has expired.")),
    h("div", {}, `Still to come: ${those(false)}`, those(true) && h("small", {}, `Handed in: ${those(true)}`)),
    h("div", { className: "controls" }, button("Open again", () => reopen(visit)), button("Close", () => close(visit), "quiet")));
}

export async function visitView(_, signal) {
  const [links, list] = [h("div"), h("ul", { className: "open-visits" })];
  const open = h("section", {}, h("h2", {}, "Open visits"),
    h("p", { className: "said" }, "Open a visit again on the same device, and it goes on from the last stroke."), list);
  const owner = ownerFields();
  Object.assign(owner.visit, { placeholder: today() });
  owner.participant.required = true;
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
  const close = (visit) => ask(["Close the visit of ", whose(visit), "?"],
    h("p", {}, "Its other tasks will not be done. A finished drawing that a device still holds will be taken all the same."),
    [["Close the visit", () => api("DELETE", `visits/${visit.key}`).then(refresh)]]);
  async function start(event) {
    event.preventDefault();
    complain("");
    links.replaceChildren();
    const who = await owner.confirmed();
    if (!who) return;
    const typed = new FormData(form);
    const made = await api("POST", "visits", {}, {
      ...Object.fromEntries(typed), participant: who.participant, visit: who.visit || today(), tests: typed.getAll("tests"), ...chosenInstructions(form) });
    await settle(who);
    await show(made);
  }

  const [words] = await Promise.all([instructionChoice(), refresh()]);
  const asking = setInterval(() => refresh().catch(() => {}), ASK_EVERY_MS);
  signal.aborted ? clearInterval(asking) : signal.addEventListener("abort", () => clearInterval(asking));
  const form = h("form", { onsubmit: start },
    h("p", { className: "controls" }, owner.fields, askedFields()),
    owner.note,
    h("fieldset", { className: "controls tasks" }, h("legend", {}, "Tasks"), taskBoxes()),
    words,
    h("p", { className: "controls" }, h("button", { className: "main" }, "Start the visit")));
  form.elements.wording.onchange();
  return h("div", {}, titled("Draw with a pen or a finger", link("Instructions and devices", "#instructions", "button")), h("section", {}, form, links), open, heldDrawings());
}

// A drawing that was made on this screen may have been left behind by a tab that was closed too soon.
outbox.sendAll();
