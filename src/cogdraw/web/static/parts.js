// What the views share: building elements, calling the API, and showing a drawing.

/** An element. Children that are strings become text, never markup. */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export function complain(text) {
  const problem = document.querySelector("#problem");
  problem.textContent = text;
  problem.hidden = !text;
}

export async function api(method, path, query = {}, body = undefined) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const isFile = body instanceof Blob;
  let response;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(pairs.filter(([, value]) => value !== ""))}`, {
      method,
      body: isFile || body === undefined ? body : JSON.stringify(body),
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    });
  } catch {
    throw new Error("cogdraw is not answering, so nothing was saved. Is it still running?");
  }
  if (response.ok) return response.status === 204 ? null : response.json();
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(Array.isArray(detail) ? detail.map((item) => `${item.loc.at(-1)}: ${item.msg}`).join("; ") : detail);
}

export const study = { tests: {}, counts: {} };

export const countWaiting = () => (study.counts.review ?? 0) + (study.counts.disputed ?? 0);

export async function refreshStudy() {
  Object.assign(study, await api("GET", "study"));
  const waiting = countWaiting();
  Object.assign(document.querySelector("#waiting"), { textContent: waiting.toLocaleString(), hidden: !waiting });
}

/** The title of a test, a scale or a measure. */
export const named = (key) => study.tests[key]?.title ?? Object.values(study.tests).find((test) => key in test.titles).titles[key];

const STATES = { ok: "scored", review: "to review", rated: "rated", disputed: "raters disagree", error: "unreadable" };
export const badge = (state) => state && h("span", { className: `badge ${state}` }, STATES[state]);

export const row = (name, ...cells) => h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell)));

export function measures({ test, machine }) {
  const known = study.tests[test].measures.filter((key) => (machine.columns[key] ?? null) !== null);
  return known.map((key) => row(named(key), String(machine.columns[key]), ""));
}

export function picture(drawing, kind = drawing.pictures[0]) {
  if (!kind) return h("p", { className: "nothing" }, "No picture");
  return h("img", { src: `/api/drawings/${drawing.id}/pictures/${kind}`, alt: `The ${drawing.test} drawing (${kind})` });
}

export function heading(drawing) {
  const whose = [drawing.participant, drawing.visit].filter(Boolean).join(", visit ");
  const file = `${drawing.file}${drawing.page > 1 ? `, page ${drawing.page}` : ""}`;
  return h("h2", {}, badge(drawing.state), " ", h("bdi", {}, whose || named(drawing.test)), h("small", {}, h("bdi", {}, file)));
}

export function reasons(drawing) {
  const { doubts, scores, columns } = drawing.machine;
  const points = (score) => (score.points === null ? "–" : `${score.points}/${score.out_of}`);
  return [
    doubts.length > 0 && h("ul", { className: "doubts" }, doubts.map((doubt) => h("li", {}, doubt))),
    drawing.state === "error" && h("p", {}, columns.message),
    h("table", {}, scores.map((score) => row(score.scale, h("b", {}, points(score)), score.reasons.join("; "))), measures(drawing)),
  ];
}

export const legend = (test) =>
  h("ul", { className: "legend" }, Object.entries(study.tests[test].legend).map(([role, meaning]) => h("li", { className: role }, meaning)));

export const field = (label, input) => h("label", {}, label, input);
export const choice = (options, properties = {}) =>
  h("select", properties, Object.entries(options).map(([value, text]) => h("option", { value }, text)));
