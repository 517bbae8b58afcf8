// What the study cannot decide for itself.
import { card, fileOf, personLink, picture, whose } from "./card.js";
import { changeOwner } from "./owner.js";
import { api, ask, button, empty, given, go, h, link, moment, study, titled } from "./parts.js";

/** A second click must not answer the question that moves up into this one's place. */
const answer = (text, send, className) => button(text, async () => {
  const main = document.querySelector("main");
  main.inert = true;
  await send().finally(() => (main.inert = false));
  go();
}, className);

function lookalike({ participant, resembles }) {
  const say = (same) => api("POST", "questions/lookalike", {}, { participant, same });
  const join = () => ask(["Make ", given(participant), " and ", given(resembles), " one participant?"],
    h("p", {}, "Every drawing of ", given(participant), " goes to ", given(resembles), ", and so will any later file under that identifier."), [["Make them one", () => say(true)]]);
  return h("section", {},
    h("h2", {}, "Is ", link(given(participant), personLink(participant)), " the same person as ", link(given(resembles), personLink(resembles)), "?"),
    h("p", { className: "said" }, "Their identifiers differ only in zeros, capitals or punctuation."),
    h("p", { className: "controls" }, answer("The same person", join), answer("Two people", () => say(false))));
}

function contest({ drawing, claims }) {
  const give = ({ participant, visit }) => () => api("PATCH", `drawings/${drawing.id}`, {}, { participant, visit, whole_file: true });
  return h("section", { className: "contest" }, h("div", { className: "thumb" }, picture(drawing, drawing.pictures.at(-1))),
    h("div", {}, h("h2", {}, "Whose page is this?"), h("p", { className: "said" }, "The very same page came in under different names."),
      claims.map((claim) => h("p", { className: "controls" }, answer(whose(claim), give(claim)), h("small", {}, given(claim.file)))),
      answer("Someone else's", () => changeOwner(drawing), "quiet")));
}

function rivals(drawings) {
  const choose = ({ id }, keep_all) => () => api("POST", `drawings/${id}/choice`, {}, { keep_all });
  return h("section", {},
    h("h2", {}, "Which drawing counts for ", whose(drawings[0]), "?"),
    h("p", { className: "said" }, "This visit has more than one. The others stay on record as replaced."),
    h("div", { className: "cards wide" }, drawings.map((one) => card(one, h("p", { className: "said" }, fileOf(one), `, added ${moment(one.added_at)}`),
      h("p", { className: "controls" }, answer("This one counts", choose(one, false), "small main"), answer("Wrong visit or person", () => changeOwner(one), "small quiet"))))),
    h("p", { className: "controls" }, answer("They are repeated trials: keep them all", choose(drawings[0], true))));
}

export async function questionsView() {
  const { lookalikes, contests, choices } = await api("GET", "questions");
  const shown = [...lookalikes.map(lookalike), ...contests.map(contest), ...choices.map(rivals)];
  if (!shown.length) return [titled("Questions"), empty("Every question is answered")];
  const more = study.questions > shown.length ? ` These are the first ${shown.length} of ${study.questions.toLocaleString()}.` : "";
  return [titled("Questions"), h("p", { className: "said" }, `These drawings count for no visit until you answer.${more}`), shown];
}
