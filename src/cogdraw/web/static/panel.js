// What the rating screen shows of one drawing: its pictures, its scales, and what others have said.
import { askedOf, badge, doubts, facts, fileOf, legend, measuresOf, personLink, picture, titleOf, whose } from "./card.js";
import { button, given, h, link, moment, sentence, study } from "./parts.js";

const VIEWS = { evidence: "With marks", plain: "Drawing", page: "Whole page" };

export const described = (drawing, scores) => Object.entries(scores).map(([column, score]) => `${titleOf(drawing, column)} ${score ?? "none"}`).join(", ");

export const viewer = (drawing, kind, show, box) => [
  h("div", { className: "titled" },
    h("div", { className: "segments" }, drawing.pictures.map((one) => Object.assign(button(VIEWS[one], () => show(one)), { ariaPressed: one === kind }))),
    drawing.pictures.includes("page") && button("Wrong drawing?", box, "quiet")),
  h("div", { className: "frame" }, picture(drawing, kind)),
  kind === "evidence" && legend(drawing.test),
];

export const heading = (drawing) => [
  h("h1", {}, drawing.title, badge(drawing)),
  h("p", { className: "said" }, drawing.participant === null ? whose(drawing) : link(whose(drawing), personLink(drawing.participant)),
    " · ", fileOf(drawing), askedOf(drawing) && [" · ", h("b", {}, askedOf(drawing))]),
  drawing.replaced_by && h("p", { className: "doubts" }, "This does not count. ", link("Another drawing", `#review/${drawing.replaced_by}`), " has taken its place."),
  drawing.question && h("p", { className: "doubts" }, "This does not count for its visit until you ", link("answer a question", "#questions"), "."),
  drawing.unreadable && h("p", { className: "refusal" }, sentence(drawing.unreadable)),
  drawing.machine && doubts(drawing),
];

/** Each rater's last word on a scale, or else the machine's reasons. */
function remark(drawing, column) {
  if (!drawing.machine) return null;
  const standing = drawing.ratings.filter((rating) => !rating.withdrawn_at && column in rating.scores);
  const said = [...new Map(standing.map((rating) => [rating.rater.toLowerCase(), rating])).values()];
  const own = [column, ...(study.tests[drawing.test].parts[column] ?? [])];
  const reasons = [...new Set(drawing.machine.scores.filter((score) => own.includes(score.column)).flatMap((score) => score.reasons))];
  if (!said.length) return reasons.length > 0 && sentence(reasons.join("; "));
  const settled = drawing.finals[column].source === "settled" && "Settled. ";
  return [settled, said.map(({ rater, scores }) => [given(rater), ` ${scores[column] ?? "none"}, `]), `the machine ${drawing.machine.suggested[column] ?? "none"}`];
}

export const scaleRows = (drawing, entry, set) => entry.scales.map(({ column, title, allowed, open, disputed }, index) =>
  h("div", { className: "scale", role: "group", ariaLabel: title, ariaCurrent: index === entry.cursor || null },
    h("span", {}, title, open && h("span", { className: `badge ${disputed ? "disputed" : "review"}` }, disputed ? "Disputed" : "Check")),
    h("span", { className: "figures" }, [...allowed, null].map((score) =>
      Object.assign(button(String(score ?? "–"), () => set(index, score)), { ariaPressed: entry.scores[column] === score, title: score === null ? "Cannot be scored" : "" }))),
    h("small", {}, remark(drawing, column))));

export function record(drawing, rater, withdraw) {
  if (!drawing.machine) return null;
  const [standing, measures] = [drawing.ratings.filter((rating) => !rating.withdrawn_at), measuresOf(drawing)];
  return [
    standing.length > 0 && h("details", { open: standing.some(({ note }) => note) }, h("summary", {}, `Ratings (${standing.length})`), standing.map((rating) =>
      h("p", { className: "said" }, h("b", {}, given(rating.rater)), `, ${moment(rating.rated_at)}${rating.blind ? ", blind" : ""}: ${described(drawing, rating.scores)}. `,
        rating.note && h("q", {}, given(rating.note)), " ",
        rating.rater.toLowerCase() === rater.toLowerCase() && button("Withdraw", () => withdraw(rating.id), "quiet small")))),
    measures.length > 0 && h("details", { open: true }, h("summary", {}, "The machine's measures"), facts(measures)),
  ];
}
