// Showing the machine where a drawing is: on any page of its file, by choosing a figure or by dragging a box.
import { api, ask, button, choice, field, fill, h, study } from "./parts.js";

/** A drag that is shorter than this share of the page is a click. */
const LEAST_DRAG = 0.02;

function placed(element, [left, top, right, bottom]) {
  Object.assign(element.style, { left: `${100 * left}%`, top: `${100 * top}%`, width: `${100 * (right - left)}%`, height: `${100 * (bottom - top)}%` });
  return element;
}

/** Each thing that can be on paper, by the name that the API gives it. */
const items = () => Object.fromEntries(Object.entries(study.tests).filter(([test, { takes_pictures }]) => takes_pictures && !study.unwanted.includes(test))
  .flatMap(([test, { title, conditions }]) => [[test, { test, title }], ...conditions.slice(1).map((condition) => [`${test}-${condition}`, { test, condition, title: `${title} (${condition})` }])]));

/** It starts at the page of `near`. `wanted` has the item to score, and its `id` if the new one takes its place. Gives the drawing, or null. */
export async function boxDrawing(near, wanted) {
  const [pages, offered] = [await api("GET", `pages/${near.page_id}/file`), items()];
  const item = choice(Object.fromEntries(Object.entries(offered).map(([name, { title }]) => [name, title])), { name: "item", value: wanted.item });
  const [paper, tabs, chosen] = [h("div", { className: "paper" }), h("div", { className: "segments" }), h("div", { className: "chosen" })];
  let page, box, start, dragged;

  function choose(some) {
    box = some;
    chosen.hidden = !box;
    if (box) placed(chosen, box);
  }
  async function show(id) {
    page = id;
    choose(id === wanted.page_id ? wanted.box : null);
    fill(tabs, pages.length > 1 && pages.map((one) => Object.assign(button(`Page ${one.number}`, () => show(one.id)), { ariaPressed: one.id === id, title: one.drawings.join(", ") })));
    fill(paper, h("img", { src: `/api/pages/${id}/picture`, alt: "The whole page", draggable: false }), chosen);
    const figures = await api("GET", `pages/${id}/figures`);
    const offer = (figure, index) => Object.assign(button("", ({ detail }) => (detail && dragged) || choose(figure), "figure"), { ariaLabel: `Figure ${index + 1}` });
    if (id === page) chosen.before(...figures.map((figure, index) => placed(offer(figure, index), figure)));
  }
  function at({ clientX, clientY }) {
    const { left, top, width, height } = paper.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(1, Math.max(0, share)));
  }
  paper.onpointerdown = (event) => void ([start, dragged] = [at(event), false]);
  paper.onpointermove = (event) => {
    if (!event.buttons || !start) return;
    const [[x0, y0], [x1, y1]] = [start, at(event)];
    if (!(dragged ||= Math.hypot(x1 - x0, y1 - y0) > LEAST_DRAG)) return;
    paper.setPointerCapture(event.pointerId);
    choose([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  };
  paper.onpointerup = () => void (start = null);

  function score() {
    if (!box) throw new Error("Choose a figure first, or drag a box around the drawing.");
    const { test, condition } = offered[item.value];
    return api("POST", `pages/${page}/drawings`, {}, { test, condition, box, instead_of: wanted.id });
  }
  show(near.page_id);
  return ask("Show where the drawing is", [
    h("p", { className: "said" }, "Choose one of the outlined figures, or drag a box around the drawing. Include its printed model if it has one."),
    h("div", { className: "titled" }, tabs, field("Score it as", item)), paper,
  ], [["Score this", score]], "boxing");
}
