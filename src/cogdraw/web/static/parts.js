// What the views share: building elements, calling the API, and asking a question.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element. Children that are strings become text, never markup. */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

export function complain(text) {
  const problem = document.querySelector("#problem");
  fill(problem, h("span", {}, text), h("button", { onclick: () => complain("") }, "Close"));
  problem.hidden = !text;
}

/** It is kept for the whole browser, so that no other tab shows what this one hides. */
export const BLIND = "cogdraw-blind";
export const isBlind = () => BLIND in localStorage;

/** A refusal has the `status` that the server gave. An error without one got no answer. */
async function request(method, path, query, body) {
  const pairs = Object.entries({ ...query, blind: isBlind() || "" }).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const isFile = body instanceof Blob || body instanceof ArrayBuffer;
  const response = await fetch(`/api/${path}?${new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== ""))}`, {
    method,
    body: isFile || body === undefined ? body : JSON.stringify(body),
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
  }).catch(() => Promise.reject(new Error("cogdraw is not answering. Is it still running?")));
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `cogdraw met an error (${response.status}). Its terminal says more` }));
  const why = Array.isArray(detail) ? detail.map((item) => `${item.loc.at(-1)}: ${item.msg}`).join("; ") : detail;
  throw Object.assign(new Error(sentence(why)), { status: response.status });
}

export async function api(method, path, query = {}, body = undefined) {
  const response = await request(method, path, query, body);
  return response.status === 204 ? null : response.json();
}

/** Gives a sentence for each kind of thing that the file leaves out. */
export async function download(method, path, query = {}, body = undefined) {
  const response = await request(method, path, query, body);
  const name = response.headers.get("Content-Disposition").match(/filename\*?=(?:utf-8''|")([^"]+)/)[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return JSON.parse(response.headers.get("Cogdraw-Left-Out"));
}

export const study = { tests: {}, counts: {} };

export const countWaiting = () => (study.counts.review ?? 0) + (study.counts.disputed ?? 0);

export async function refreshStudy() {
  Object.assign(study, await api("GET", "study"));
  dispatchEvent(new Event("studychange"));
}

/** What this tab remembers of this study, through Back and a reload. */
export const recall = (name, otherwise = null) => JSON.parse(sessionStorage.getItem(`${study.identity}:${name}`)) ?? otherwise;
export const remember = (name, value) => sessionStorage.setItem(`${study.identity}:${name}`, JSON.stringify(value));

export const sentence = (text) => text.replace(/^(?!cogdraw)[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()).replace(/([^.?])$/, "$1.");
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString()} ${count === 1 ? one : many}`;
const [MOMENT, DAY] = [{ dateStyle: "medium", timeStyle: "short" }, { dateStyle: "long" }].map((style) => new Intl.DateTimeFormat([], style));
export const moment = (time) => MOMENT.format(new Date(time));
export const day = (date) => DAY.format(date);
/** Text that a user gave, whose direction must not disturb the words around it. */
export const given = (text) => h("bdi", {}, text);

export const field = (label, input, hint) => h("label", {}, h("span", {}, label), input, hint && h("small", {}, hint));
export const textInput = (name, value = "", properties = {}) => h("input", { name, value, maxLength: 100, autocomplete: "off", size: 12, ...properties });
export const checkbox = (name, checked, properties = {}) => h("input", { type: "checkbox", name, checked, ...properties });
export const tick = (input, ...text) => h("label", { className: "tick" }, input, h("span", {}, text));
export const button = (text, onclick, className = "") => h("button", { type: "button", onclick, className }, text);
export const link = (text, href, className = "") => h("a", { href, className }, text);
export const row = (name, ...cells) => h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell)));
export const heads = (...names) => h("thead", {}, h("tr", {}, names.map((name) => h("th", { scope: "col" }, name))));
export const titled = (title, ...actions) => h("div", { className: "titled" }, h("h1", {}, title), h("div", { className: "controls" }, actions));
export const empty = (title, ...more) => h("section", { className: "empty" }, h("h2", {}, title), more);

export function choice(options, { value, ...properties } = {}) {
  return h("select", properties, Object.entries(options).map(([one, text]) => h("option", { value: one, selected: one === value }, text)));
}

/** A card that is one of several to choose from. */
export const option = (name, value, checked, title, text, ...more) =>
  h("label", { className: "option" }, h("input", { type: "radio", name, value, checked }), h("span", {}, h("b", {}, title), h("small", {}, text)), more);

/**
 * A dialog with a button for each of `answers`, which are pairs of a text and an action. It gives what the action
 * gave, or null if it was cancelled. An action that fails leaves it open, with the reason.
 */
export function ask(title, content, answers, className = "") {
  const why = h("p", { className: "refusal", role: "alert", hidden: true });
  return new Promise((resolve) => {
    async function onsubmit(event) {
      event.preventDefault();
      form.inert = true;
      try {
        resolve((await answers[event.submitter.value][1]()) ?? true);
        dialog.close();
      } catch (error) {
        Object.assign(why, { textContent: error.message, hidden: false });
      } finally {
        form.inert = false;
      }
    }
    const buttons = answers.map(([text], value) => h("button", { value, className: value ? "" : "main" }, text));
    const form = h("form", { onsubmit }, h("h2", {}, title), content, why, h("p", { className: "controls" }, buttons, button("Cancel", () => dialog.close())));
    const dialog = document.body.appendChild(h("dialog", { className, onclose: () => (dialog.remove(), resolve(null)) }, form));
    // Unless there is something to fill in, an Enter that was meant for the page must not give an answer.
    form.lastChild.lastChild.autofocus = !form.querySelector("input, select");
    dialog.showModal();
  });
}

/** Go to a view, and build it afresh even if it is the one that is shown. */
export function go(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}
