// The list of participants, and that of the drawings that are nobody's.
import { card, fileOf, personLink } from "./card.js";
import { changeOwner } from "./owner.js";
import { api, button, counted, empty, fill, given, go, h, heads, isBlind, link, recall, remember, row, textInput, titled } from "./parts.js";

/** A list that can be searched and paged through, and that keeps its place. `total` is a key of `participants/count`. */
async function paged({ path, total, limit, placeholder, shown, none }) {
  const place = recall(path, { containing: "", offset: 0 });
  const [list, pager] = [h("div"), h("div", { className: "controls pager" })];
  const search = textInput("search", place.containing, { type: "search", placeholder, ariaLabel: placeholder, size: 26 });
  let asked = 0;

  async function load(offset) {
    const [turn, containing] = [++asked, search.value];
    const [found, counts] = await Promise.all([api("GET", path, { containing, offset, limit }), api("GET", "participants/count", { containing })]);
    if (turn !== asked) return counts;
    if (!found.length && offset) return load(0);
    remember(path, { containing, offset });
    const turning = (text, to) => Object.assign(button(text, () => load(to), "small"), { disabled: to < 0 || to >= counts[total] });
    fill(pager, found.length > 0 && h("span", { role: "status" }, `${(offset + 1).toLocaleString()} to ${(offset + found.length).toLocaleString()} of ${counts[total].toLocaleString()}`),
      counts[total] > limit && [turning("Previous", offset - limit), turning("Next", offset + limit)]);
    fill(list, found.length ? shown(found) : containing ? empty("Nothing matches that") : none);
    return counts;
  }
  search.oninput = () => load(0);
  return [await load(place.offset), [h("div", { className: "titled" }, search, pager), list]];
}

const missing = (person) => Object.entries(person.missing).map(([title, visits]) =>
  h("span", { className: "badge absent" }, visits < person.visits ? `${title} at ${counted(visits, "visit")}` : title));

export async function peopleView() {
  const [{ unowned }, list] = await paged({
    path: "participants", total: "participants", limit: 50, placeholder: "Find a participant",
    none: empty("There is no participant yet", link("Add drawings", "#add", "button main")),
    shown: (people) => h("section", { className: "scroll" }, h("table", { className: "people" },
      heads("Participant", "Visits", "Drawings", isBlind() ? "" : "Waiting", "Missing"),
      h("tbody", {}, people.map((one) => row(link(given(one.participant), personLink(one.participant)), String(one.visits), String(one.drawings),
        one.waiting > 0 && h("span", { className: "badge review" }, String(one.waiting)), missing(one)))))),
  });
  return [titled("People", unowned > 0 && link(`${counted(unowned, "drawing")} with no participant`, "#unowned", "button")), list];
}

export async function unownedView() {
  const assign = (drawing) => button("Say whose it is", async () => (await changeOwner(drawing)) && go(), "small main");
  const [, list] = await paged({
    path: "unowned", total: "unowned", limit: 12, placeholder: "Find a file by its name",
    none: empty("Every drawing has a participant"),
    shown: (drawings) => h("section", { className: "cards" }, drawings.map((one) => card(one, h("p", { className: "said" }, fileOf(one)), assign(one)))),
  });
  return [titled("Drawings with no participant", link("All participants", "#people", "button")), list];
}
