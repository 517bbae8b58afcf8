// One participant's final scores over their visits.
import { measuresOf, points } from "./card.js";
import { given, h, heads, row, study } from "./parts.js";
import { svg } from "./svg.js";

const [WIDTH, HEIGHT, MARGIN] = [96, 26, 4];

/** A score is drawn against its whole scale, so that a small change looks small. Visits are evenly spaced. */
function line(values, most) {
  const at = values.map((value, index) => value !== null &&
    [MARGIN + ((WIDTH - 2 * MARGIN) * index) / (values.length - 1), HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * value) / most]).filter(Boolean);
  return at.length > 1 && svg("svg", { class: "spark", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
    svg("polyline", { points: at.join(" ") }), at.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.2 })));
}

/** By title, what a visit's drawing of one item gives. A test that has no score gives its measures. */
function linesOf(drawing) {
  if (drawing.question) return [];
  const { totals, conditions } = study.tests[drawing.test];
  if (!totals.length) return drawing.upheld ? measuresOf(drawing).map(([title, text]) => ({ title: `${drawing.title}: ${title.toLowerCase()}`, text })) : [];
  const condition = drawing.item === drawing.test ? "" : conditions.find((one) => one === drawing.condition);
  return drawing.summary.map((one) => ({ ...one, title: condition ? `${one.title} (${condition})` : one.title }));
}

export function trend({ items, visits, sure }) {
  const lack = (drawing) => h("span", { className: "withheld" }, !drawing ? "missing" : drawing.question ? "in question" : "–");
  const named = visits.filter(({ name }) => name !== null).length;

  /** `each` has every visit's lines, and `otherwise` its cell where it has none. */
  const rows = (each, otherwise, className = "") => [...new Set(each.flat().map(({ title }) => title))].map((title) => {
    const found = each.map((lines) => lines.find((one) => one.title === title));
    const cells = found.map((one, index) => (!one ? otherwise(index) : one.text ?? points(one)));
    const most = found.find(Boolean).out_of;
    return Object.assign(row(title, ...cells, sure && most && line(found.slice(0, named).map((one) => one?.points ?? null), most)), { className });
  });

  return h("table", { className: "trend" },
    heads("Visit", ...visits.map(({ name }) => (name === null ? "Not known" : given(name))), ""),
    h("tbody", {}, rows(visits.map(({ totals }) => totals), () => h("span", { className: "withheld" }, "–"), "total")),
    Object.keys(items).map((item) => {
      const counting = visits.map(({ drawings }) => drawings[item][0]);
      return h("tbody", {}, rows(counting.map((drawing) => (drawing ? linesOf(drawing) : [])), (index) => lack(counting[index])));
    }));
}
