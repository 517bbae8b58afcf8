// The scores that a rater is giving to one drawing, and the scale that their next key is for.
import { study } from "./parts.js";

export class Entry {
  /** Whether the rater has given any score themselves, and whether a key was refused since they last tried to save. */
  touched = false;
  slipped = false;
  /** Whether the last key was a 1 that may be the start of a 10. */
  #half = false;

  constructor(drawing) {
    const { scales, titles } = study.tests[drawing.test];
    const source = (column) => drawing.finals[column]?.source;
    const disputed = (column) => source(column) === "disputed" || drawing.disputed?.includes(column);
    // Someone who settles blind is asked only what is in dispute, since a slip elsewhere would start another.
    const columns = !drawing.machine && drawing.disputed?.length ? drawing.disputed : drawing.scales;
    this.scales = columns.map((column) =>
      ({ column, title: titles[column], allowed: scales[column], disputed: disputed(column), open: disputed(column) || source(column) === "unreviewed" }));
    // What stands is offered, and so is the machine's suggestion for a doubtful scale. A disputed one must be chosen.
    const offers = !drawing.machine ? [] : this.scales.filter((scale) => !scale.disputed).map(({ column, open }) =>
      [column, open ? drawing.machine.suggested[column] ?? undefined : drawing.finals[column].score]);
    this.scores = Object.fromEntries(offers.filter(([, score]) => score !== undefined));
    const first = (kind) => (this.scales.some((scale) => scale[kind]) ? this.scales.findIndex((scale) => scale[kind]) : null);
    this.cursor = first("disputed") ?? first("open") ?? 0;
  }

  move(steps) {
    this.cursor = (this.cursor + steps + this.scales.length) % this.scales.length;
    this.#half = false;
  }

  /** If any scale is open, the cursor goes on only to those, so that no further key reaches one that is agreed. */
  #next() {
    const onlyOpen = this.scales.some(({ open }) => open);
    const next = this.scales.findIndex(({ open }, index) => index > this.cursor && (open || !onlyOpen));
    return next < 0 ? this.cursor : next;
  }

  /** `null` says that this scale cannot be scored. */
  set(index, score) {
    const { column, title, allowed } = this.scales[index];
    this.#half = false;
    if (score !== null && !allowed.includes(score)) {
      this.slipped = true;
      throw new Error(`${title} cannot be ${score}. It is one of ${allowed.join(", ")}.`);
    }
    [this.scores[column], this.touched, this.cursor] = [score, true, index];
    this.cursor = this.#next();
  }

  type(figure) {
    if (this.#half && figure === 0) return this.set(this.cursor, 10);
    if (this.#half) this.cursor = this.#next();
    const index = this.cursor;
    this.set(index, figure);
    if (figure === 1 && this.scales[index].allowed.includes(10)) [this.cursor, this.#half] = [index, true];
  }
}
