// Pages on which the machine found no drawing, many at a time.
import { fileOf, picture, whose } from "./card.js";
import { api, button, checkbox, counted, empty, fill, h, link, refreshStudy, titled } from "./parts.js";
import { askName, raterName } from "./review.js";

const AT_A_TIME = 24;

export async function dismissView() {
  const rater = raterName();
  if (!rater) return askName();
  const [grid, said, done] = [h("div"), h("p", { role: "status", className: "outcome-line" }), []];
  const boxes = () => [...grid.querySelectorAll("input")];
  const chosen = () => boxes().filter(({ checked }) => checked).map(({ value }) => Number(value));

  /** The buttons wait until the next pages are there, so that a second click cannot dismiss those. */
  const inTurn = (work) => async () => {
    view.inert = true;
    try {
      said.textContent = await work();
      await Promise.all([load(), refreshStudy()]);
    } finally {
      view.inert = false;
    }
  };
  const dismiss = button("", inTurn(async () => {
    done.push(await api("POST", "dismissals", {}, { rater, drawings: chosen() }));
    return `Saved: nothing to score on ${counted(done.at(-1).length, "page")}.`;
  }), "main");
  const undo = button("Undo", inTurn(async () => {
    await api("DELETE", "ratings", { rater, id: done.at(-1) });
    return `Undone, for ${counted(done.pop().length, "page")}.`;
  }));
  const all = button("", () => {
    const checked = chosen().length < boxes().length;
    for (const box of boxes()) box.checked = checked;
    update();
  });

  function update() {
    const count = chosen().length;
    Object.assign(dismiss, { textContent: count ? `Dismiss ${counted(count, "page")}` : "Dismiss", disabled: !count });
    Object.assign(all, { textContent: count && count === boxes().length ? "Select none" : "Select all", disabled: !boxes().length });
    undo.disabled = !done.length;
  }
  const tile = (drawing) => h("div", { className: "tile" },
    h("label", {}, checkbox("page", false, { value: drawing.id, onchange: update }), picture(drawing, drawing.pictures.at(-1))),
    h("b", {}, drawing.title), h("small", {}, whose(drawing)), h("small", {}, fileOf(drawing)), link("There is a drawing", `#review/${drawing.id}`));

  async function load() {
    const pages = await api("GET", "queue/empty", { limit: AT_A_TIME });
    fill(grid, pages.length ? h("div", { className: "tiles" }, pages.map(tile)) : empty("No such page is waiting", link("Back to Review", "#review", "button")));
    update();
  }

  const view = h("div", { className: "dismissing" }, titled("Pages with no drawing found"),
    h("p", { className: "said" }, "Select the pages that do not hold the test named beneath them. A scrawl that was meant as the test needs a score, so open it instead."),
    grid, h("footer", {}, h("div", { className: "controls" }, dismiss, all, undo), said));
  await load();
  return view;
}
