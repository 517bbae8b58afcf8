// Saying whose a drawing is. An identifier that looks like another's is asked about before it makes a new person.
import { api, ask, checkbox, choice, field, given, h, study, textInput, tick } from "./parts.js";

let lists = 0;

/** Fields for a participant and a visit. A note beneath them says what the study makes of the identifier. */
export function ownerFields(start = {}) {
  const [participant, visit] = [textInput("participant", start.participant ?? ""), textInput("visit", start.visit ?? "", { placeholder: "A name or a date", size: 14 })];
  const [visits, note] = [h("datalist", { id: `visits-${lists++}` }), h("p", { className: "said known", role: "status" })];
  visit.setAttribute("list", visits.id);

  async function look() {
    const name = participant.value.trim();
    const known = name ? await api("GET", "participants/known", { name }).catch((error) => ({ error })) : null;
    if (name !== participant.value.trim()) return;
    visits.replaceChildren(...(known?.visits ?? []).map((value) => h("option", { value })));
    note.textContent = !known ? "" : known.error ? known.error.message
      : known.withdrawn ? "This participant was withdrawn from the study."
      : known.resembles ? `The study has ${known.resembles}, which looks like this.`
      : !known.participant ? "This is a new participant."
      : known.visits.length ? `Visits so far: ${known.visits.join(", ")}.` : "The study has this participant.";
  }
  participant.addEventListener("input", look);
  look();

  /** Gives the participant and the visit, or null if the person thought better of it. Pass it to `settle` once it is used. */
  async function confirmed() {
    const owner = { participant: participant.value.trim(), visit: visit.value.trim() };
    const { resembles } = owner.participant ? await api("GET", "participants/known", { name: owner.participant }) : {};
    if (!resembles) return owner;
    const answers = [[`Yes, it is ${resembles}`, () => ({ ...owner, participant: (participant.value = resembles) })]];
    const onlyCase = resembles.toLowerCase() === owner.participant.toLowerCase();
    if (!onlyCase) answers.push(["No, someone else", () => ({ ...owner, distinct: true })]);
    const text = h("p", {}, "You typed ", h("b", {}, given(owner.participant)), ", and the study has ", h("b", {}, given(resembles)), ".",
      onlyCase && " REDCap and spreadsheets take those for one person, so someone else needs another identifier.");
    return ask(["Is this participant ", given(resembles), "?"], text, answers).finally(look);
  }
  return { participant, visit, note, look, confirmed, fields: [field("Participant", participant), field("Visit", [visit, visits])] };
}

/** So that the study does not ask again what the person has just answered. */
export const settle = ({ participant, distinct }) => distinct && api("POST", "questions/lookalike", {}, { participant, same: false });

/** Gives the drawing as it then is, or null. */
export function changeOwner(drawing) {
  const [owner, wholeFile] = [ownerFields(drawing), checkbox("whole_file", true)];
  const { conditions } = study.tests[drawing.test];
  const condition = conditions.length > 1 && choice(Object.fromEntries(conditions.map((one) => [one, one])), { name: "condition", value: drawing.condition });
  async function save() {
    const to = await owner.confirmed();
    if (!to) throw new Error("Nothing is changed yet.");
    const moved = to.participant !== (drawing.participant ?? "") || to.visit !== (drawing.visit ?? "") || drawing.question === "owner";
    const changed = await api("PATCH", `drawings/${drawing.id}`, {}, {
      ...(moved && { participant: to.participant, visit: to.visit, whole_file: wholeFile.checked }), ...(condition && { condition: condition.value }) });
    await settle(to);
    return changed;
  }
  return ask("Whose drawing is this?",
    [h("p", { className: "controls" }, owner.fields, condition && field("Condition", condition)), owner.note, tick(wholeFile, "The file's other pages go with it")],
    [["Save", save]]);
}
