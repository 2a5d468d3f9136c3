// The Settings view: a list of groups, each filled when it is first opened.

import { get } from "../api.js";
import { byId, el, setText } from "../dom.js";
import { attempt, problemLine } from "../feedback.js";
import { field } from "./field.js";
import { SECTIONS } from "./groups.js";
import { load, watch } from "./store.js";

/** Gives the function that refreshes the view. */
export function startSettings() {
  const sections = Object.entries(SECTIONS).map(([title, all]) => section(title, all));
  let about = null;
  return async () => {
    about ??= await get("/page/about");
    if (about.is_appliance) for (const complete of sections.splice(0)) complete();
    const all = await load();
    for (const fold of byId("groups").querySelectorAll(".groups > [open]")) fold.fill(all);
  };
}

/** Draws what every Carl has, and gives the function that adds what only the appliance has. */
function section(title, all) {
  const folds = all.map(group);
  const common = folds.filter((_, index) => !all[index].needsAppliance);
  const heading = el("h2", { hidden: !common.length }, title);
  const list = el("div", { class: "groups", hidden: !common.length }, common);
  byId("groups").append(heading, list);
  return () => {
    if (common.length < folds.length) list.replaceChildren(...folds);
    heading.hidden = list.hidden = !folds.length;
  };
}

function group({ title, summary, parts }) {
  const value = el("span", { class: "hint" });
  const problem = problemLine();
  const body = el("div", { class: "fields" }, problem);
  const ontoggle = () => fold.open && fold.fill();
  const fold = el("details", { class: "fold", ontoggle }, el("summary", {}, title, value), body);
  let turn = Promise.resolve();

  /** Another phone may have changed something since it was last filled. */
  async function fill(given) {
    const all = given ?? (await load());
    const draw = (part) => (typeof part === "string" ? field(all.settings.get(part)) : part(all));
    if (body.children.length > 1) await Promise.all([...body.children].map((c) => c.refresh?.()));
    else body.append(...(await Promise.all(parts.map(draw))).flat());
  }

  // In turn, or two at once would each draw the parts.
  fold.fill = async (all) => {
    await (turn = turn.then(() => attempt(() => fill(all), problem)).catch(reportError));
    problem.hidden = !problem.textContent;
  };
  if (summary) watch((all) => setText(value, summary(all)));
  return fold;
}
