// The study's settings. A change is shown before it is made, and so is every final score that it then changes.
import { whose } from "./card.js";
import { api, ask, button, checkbox, choice, complain, counted, field, fill, h, heads, link, moment, refreshStudy, row, sentence, study, textInput, tick, titled } from "./parts.js";

const DATES = { "": "As the study's dates show", dmy: "Day first: 3 April", mdy: "Month first: March 4" };
const MOST_LISTED = 200;

/** Its section, and a function that gives the settings that were changed in it, or null if the test is left out. */
function testSection(name, { title, totals, titles, parts, asked, defaults }) {
  const own = study.settings[name] ?? defaults;
  const wanted = checkbox(name, !study.unwanted.includes(name), { onchange: () => (body.hidden = !wanted.checked) });
  const reported = own.scales.split(",");
  // A study may report a part of a total without the rest.
  const offered = totals.flatMap((total) => [total, ...(reported.includes(total) ? [] : parts[total] ?? []).filter((part) => reported.includes(part))]);
  const scales = offered.map((column) => checkbox(column, reported.includes(column)));
  const inputs = Object.fromEntries(Object.keys(own).filter((key) => key !== "scales").map((key) =>
    [key, textInput(key, String(own[key]), typeof own[key] === "number" ? { type: "number", step: "any", required: true } : { required: true, size: 8 })]));
  const further = Object.keys(inputs).filter((key) => !asked.some((one) => one.name === key));
  const body = h("div", { hidden: !wanted.checked },
    scales.length > 1 && h("fieldset", { className: "controls" }, h("legend", {}, "Scales"), scales.map((box) => tick(box, titles[box.name]))),
    asked.map((one) => h("p", {}, field(one.title, inputs[one.name]))),
    h("details", {}, h("summary", {}, "Tolerances"), h("div", { className: "tolerances" }, further.map((key) => field(key, inputs[key], `Usually ${defaults[key]}`)))));

  function changed() {
    const values = Object.entries(inputs).map(([key, input]) => [key, input.type === "number" ? input.valueAsNumber : input.value.trim()]);
    const chosen = scales.filter(({ checked }) => checked).map((box) => box.name);
    const rescaled = scales.some((box) => box.checked !== reported.includes(box.name));
    if (rescaled && !chosen.length) throw new Error(`${title} needs at least one scale.`);
    return { ...Object.fromEntries(values.filter(([key, value]) => value !== own[key])), ...(rescaled && { scales: chosen.join(",") }) };
  }
  return [h("section", {}, tick(wanted, h("h2", {}, title)), body), () => (wanted.checked ? changed() : null)];
}

async function rescore(place, pages) {
  const [changes, failures] = [[], []];
  const progress = h("progress", { max: pages, value: 0 });
  fill(place, h("section", {}, h("h2", {}, `Scoring ${counted(pages, "page")} again`), progress, h("p", { className: "said" }, "If you leave, you can go on from here later.")));
  for (let left = pages; left && place.isConnected; progress.value = pages - left) {
    const done = await api("POST", "settings/rescoring", { skip: failures.length });
    changes.push(...done.changes), failures.push(...done.failures);
    left = done.left;
  }
  const titles = Object.assign({}, ...Object.values(study.tests).map((test) => test.titles));
  fill(place, h("section", { className: "rescored" }, h("h2", {}, `${counted(pages, "page")} scored again. ${counted(changes.length, "final score")} changed.`),
    changes.length > 0 && h("table", {}, heads("Drawing", "Scale", "Before", "Now"), changes.slice(0, MOST_LISTED).map((one) =>
      row(link(whose(one), `#review/${one.drawing}`), titles[one.scale], String(one.before ?? "none"), String(one.after ?? "none")))),
    changes.length > MOST_LISTED && h("p", { className: "said" }, `These are the first ${MOST_LISTED}.`),
    failures.map((failure) => h("p", { className: "refusal" }, `This keeps its old score: ${failure}`))));
  await refreshStudy();
}

async function settingsForm(outcome, redraw) {
  const { changes, outdated } = await api("GET", "settings");
  const tests = Object.entries(study.tests).map(([name, test]) => [name, ...testSection(name, test)]);
  const dates = choice(study.dates ? { dmy: DATES.dmy, mdy: DATES.mdy } : DATES, { name: "dates", value: study.dates ?? "" });
  if (outdated) {
    fill(outcome, h("p", { className: "doubts" }, `${counted(outdated, "page has", "pages have")} a score that was made under other settings. `,
      button("Score again", () => rescore(outcome, outdated), "small")));
  }

  async function onsubmit(event) {
    event.preventDefault();
    complain("");
    const changed = tests.map(([name, , read]) => [name, read()]).filter(([, settings]) => settings);
    const send = (preview, only_new = false) => api("PUT", "settings", { preview }, { tests: Object.fromEntries(changed), dates: dates.value || null, only_new });
    const foreseen = await send(true);
    if (!foreseen.changes.length) return complain("Nothing is changed.");
    const asked = changed.flatMap(([name, settings]) => study.tests[name].asked.filter((one) => one.name in settings));
    const answers = asked.length && foreseen.outdated
      ? [["Only for new drawings", () => send(false, true)], ["For every drawing", () => send(false)]] : [["Change them", () => send(false)]];
    const made = await ask("Change the study's settings?", [
      h("ul", {}, foreseen.changes.map((change) => h("li", {}, sentence(change)))),
      answers.length > 1 ? h("p", {}, `Were the drawings that the study already has asked for in this way too? If so, ${counted(foreseen.outdated, "page")} will be scored again. Ratings stand.`)
        : foreseen.outdated > 0 && h("p", {}, `${counted(foreseen.outdated, "page")} will be scored again, which may change final scores. Ratings stand.`),
    ], answers);
    if (!made) return;
    await redraw();
    scrollTo(0, 0);
    if (made.outdated) await rescore(outcome, made.outdated);
    else fill(outcome, h("section", { className: "rescored" }, h("h2", {}, "The settings are changed. No score has changed.")));
  }

  return h("form", { onsubmit },
    h("p", { className: "said" }, "The study uses these for every drawing, however it is added. A test that is not ticked is not looked for."),
    tests.map(([, section]) => section),
    h("section", {}, field("A visit called 03/04/2024", dates)),
    changes.length > 0 && h("section", {}, h("h2", {}, "Earlier changes"), h("table", {}, changes.map(([when, what]) => row(moment(when), what)))),
    h("footer", {}, h("button", { className: "main" }, "Review the changes")));
}

export async function settingsView() {
  const [outcome, place] = [h("div", { role: "status" }), h("div")];
  const draw = async () => fill(place, await settingsForm(outcome, () => refreshStudy().then(draw)));
  await draw();
  return h("div", { className: "narrow settings" }, titled("Settings"), outcome, place);
}
