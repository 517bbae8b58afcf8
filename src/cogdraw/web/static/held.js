// The drawings that this device holds and the study does not have, for staff to see to.
import * as outbox from "./outbox.js";
import { h, moment, sentence } from "./parts.js";
import { handedIn, hasInk } from "./recording.js";

function entry({ recording, why, discard }) {
  const started = new Date(recording.started);
  const href = URL.createObjectURL(new Blob([JSON.stringify(recording)], { type: "application/json" }));
  const remove = () => confirm("Delete this drawing from the device? It cannot be brought back.") && (discard(), item.remove());
  const item = h("li", {},
    h("div", {}, h("b", {}, sentence(`${recording.test}, begun ${moment(started)}`)), h("small", {}, why)),
    h("div", { className: "controls" },
      h("a", { className: "button", href, download: `${recording.test}-${started.toISOString().replace(/\W/g, "")}.json` }, "Save as a file"),
      h("button", { onclick: remove }, "Delete")));
  return item;
}

/** It sends what can be sent, and stays hidden unless something is left. */
export function heldDrawings() {
  const list = h("ul", { className: "open-visits" });
  const section = h("section", { className: "held", hidden: true }, h("h2", {}, "Drawings that are only on this device"), list);
  outbox.sendAll().then((refused) => {
    const drafts = outbox.drafts().filter(({ recording }) => hasInk(recording));
    list.append(
      ...refused.map((one) => entry({ ...one, why: `The study did not take it: ${one.why}.` })),
      ...drafts.map(({ task, recording, discard }) =>
        entry({ recording: handedIn(recording, task), discard, why: "It is not finished. Open its visit again on this device to go on." })));
    section.hidden = !list.children.length;
  });
  return section;
}
