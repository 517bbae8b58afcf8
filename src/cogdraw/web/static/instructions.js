// A site's own words for the drawing page: their editor, and the choice of them for a visit.
import { api, button, checkbox, choice, complain, field, h, link, tick, titled } from "./parts.js";

const wordingChoice = (wordings, value, name) =>
  choice({ "": "cogdraw's own, in English", ...Object.fromEntries(wordings.map((one) => [one.name, one.name])) }, { name, value });

/** Fields for the form that starts a visit. */
export async function instructionChoice() {
  const { wordings, usual, hidden } = await api("GET", "instructions");
  const select = wordingChoice(wordings, usual, "wording");
  // A wording says what it asks for, such as the time, so the form follows it.
  select.onchange = () => Object.entries(wordings.find(({ name }) => name === select.value)?.asked ?? {})
    .forEach(([name, value]) => (select.form.elements[name].value = value));
  return h("div", { className: "controls" },
    field("Words", select),
    tick(checkbox("hide_instructions", hidden), "Hide the instructions, since I will say them"));
}

/** What those fields add to the request for a visit. */
export const chosenInstructions = ({ elements }) => ({ wording: elements.wording.value, hide_instructions: elements.hide_instructions.checked });

/** Its fields write into `wording`. */
function editor(wording, blank, { renamed, removed }) {
  const bound = (tag, holder, key, properties) =>
    h(tag, { value: holder[key] ?? "", dir: "auto", oninput: ({ target }) => (holder[key] = target.value), ...properties });
  return h("details", { className: "wording", open: !wording.name },
    h("summary", {}, h("bdi", {}, wording.name || "New wording")),
    field("Name, such as its language", bound("input", wording, "name", { maxLength: 60, onchange: renamed })),
    blank.asked.map(({ name, title }) => field(`${title} in these words`, bound("input", wording.asked, name, { name }))),
    blank.texts.map(({ key, title, own }) =>
      field(title ? [h("b", {}, `${title}: `), own] : own, bound("textarea", wording.texts, key, { name: key, rows: title ? 2 : 1, maxLength: 1000 }))),
    button("Remove this wording", removed, "quiet danger"));
}

const onATablet = ({ tablet, qr_code }) =>
  tablet && [h("p", {}, "On a tablet, scan this code or open ", h("code", {}, tablet)), h("img", { className: "qr", src: qr_code, alt: "The address as a QR code" })];

function devices({ check, held }) {
  return h("section", {},
    h("h2", {}, "Check a device"),
    h("p", {}, "Some tablets drop quick strokes, which would be scored as the person's error. Check each device before its first use, and after an update. It takes a minute."),
    h("p", {}, h("a", { className: "button", href: check.here, target: "_blank" }, "Check this screen")),
    onATablet(check),
    held.tablet && [h("h2", {}, "Send what a tablet still holds"),
      h("p", {}, "A tablet that lost its connection keeps its drawings, and sends them when it next opens any visit or this address."), onATablet(held)]);
}

export async function instructionsView() {
  const [stored, blank, links] = await Promise.all(["instructions", "instructions/blank", "devices"].map((path) => api("GET", path)));
  const [list, usual, saved] = [h("div"), h("div"), h("span", { role: "status" })];
  let usualWording = stored.wordings.find(({ name }) => name === stored.usual);

  function renamed() {
    const select = wordingChoice(stored.wordings.filter(({ name }) => name), usualWording?.name ?? "", "usual");
    select.onchange = () => (usualWording = stored.wordings.find(({ name }) => name && name === select.value));
    usual.replaceChildren(field("A visit usually has these words", select));
  }
  function add(wording) {
    const removed = () => {
      stored.wordings = stored.wordings.filter((one) => one !== wording);
      if (usualWording === wording) usualWording = undefined;
      element.remove();
      renamed();
    };
    const element = list.appendChild(editor(wording, blank, { renamed, removed }));
  }
  function addNew() {
    stored.wordings.push({ name: "", texts: {}, asked: Object.fromEntries(blank.asked.map(({ name, usual }) => [name, usual])) });
    add(stored.wordings.at(-1));
  }
  async function save(event) {
    event.preventDefault();
    complain("");
    await api("PUT", "instructions", {}, { wordings: stored.wordings, usual: usualWording?.name ?? "", hidden: event.target.elements.hide.checked });
    saved.textContent = "Saved.";
  }

  stored.wordings.forEach(add);
  renamed();
  return h("div", { className: "instructions narrow" },
    titled("Instructions and devices", link("Back to Draw", "#visit", "button")),
    h("section", {}, h("h2", {}, "Your own words"),
      h("p", {}, "Put what the drawing page says into your own words or language. Whatever you leave empty is said in English."),
      h("form", { onsubmit: save, oninput: () => (saved.textContent = "") },
        list, h("p", {}, button("Add a wording", addNew)), usual,
        tick(checkbox("hide", stored.hidden), "The instructions are usually hidden, since the examiner says them"),
        h("p", {}, h("button", { className: "main" }, "Save"), " ", saved))),
    devices(links));
}
