// Getting drawings in: from files and photos, or from a tablet.
import { api, choice, field, h, heading, legend, named, picture, reasons, refreshStudy, study } from "./parts.js";

const text = (name, value = "") => h("input", { name, value, maxLength: 100, autocomplete: "off", size: 12 });

const usualTime = () => Object.values(study.tests).flatMap((test) => test.asked)[0]?.default;

export function addView(_, signal) {
  const test = choice(Object.fromEntries(Object.keys(study.tests).map((name) => [name, named(name)])), { name: "test" });
  const [participant, visit, time] = [text("participant"), text("visit"), text("time", usualTime())];
  const asked = field("Time asked", time);
  test.onchange = () => (asked.hidden = !study.tests[test.value].asked.length);
  const results = h("div");

  const card = (drawing) =>
    h("article", {},
      h("figure", {}, picture(drawing), legend(drawing.test)),
      h("div", {}, heading(drawing), reasons(drawing),
        h("p", { className: "controls" },
          h("a", { className: "button", href: `#review/${drawing.id}` }, "Confirm or correct"),
          drawing.participant && h("a", { href: `#person/${encodeURIComponent(drawing.participant)}` }, "All visits and report"))));

  async function add(files) {
    const query = { test: test.value, participant: participant.value, visit: visit.value, time: time.value };
    for (const file of files) {
      const place = h("article", {}, `Scoring ${file.name}…`);
      results.prepend(place);
      try {
        place.replaceWith(...(await api("POST", "drawings", { ...query, name: file.name }, file)).map(card));
      } catch (error) {
        place.replaceChildren(h("p", { className: "doubts" }, h("bdi", {}, file.name), ` was not added: ${error.message}`));
      }
    }
    await refreshStudy();
  }

  const chooser = (label, properties) => {
    const input = h("input", { type: "file", className: "unseen", ...properties });
    input.onchange = () => add([...input.files]).finally(() => (input.value = ""));
    return h("label", { className: "button" }, label, input);
  };
  const camera = chooser("Take a photo", { accept: "image/*" });
  camera.lastChild.setAttribute("capture", "environment");
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => (event.preventDefault(), add([...event.dataTransfer.files])), { signal });

  return h("div", {},
    h("section", {},
      h("p", { className: "controls" }, field("Test", test), field("Participant", participant), field("Visit", visit), asked),
      h("div", { className: "drop" }, h("p", {}, "Drop scans, photos, PDFs or pen recordings here"),
        h("p", { className: "controls" }, chooser("Choose files", { multiple: true }), camera))),
    results);
}
