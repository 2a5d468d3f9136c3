// The Settings view: a list of groups, each filled when it is first opened.

import { get } from "../api.js";
import { byId, el, setText } from "../dom.js";
import { attempt, problemLine } from "../feedback.js";
import { field } from "./field.js";
import { SECTIONS } from "./groups.js";
import { load, watch } from "./store.js";

/** Gives the function that refreshes the view. */
export function startSettings() {
  return async () => {
    if (!byId("groups").children.length) drawSections(await get("/page/about"));
    const all = await load();
    for (const fold of byId("groups").querySelectorAll(".groups > [open]")) fold.fill(all);
  };
}

function drawSections({ is_appliance }) {
  const sections = Object.entries(SECTIONS).flatMap(([title, all]) => {
    const groups = all.filter(({ needsAppliance }) => is_appliance || !needsAppliance).map(group);
    return groups.length ? [el("h2", {}, title), el("div", { class: "groups" }, groups)] : [];
  });
  // Two refreshes may overlap, and the second must not close what has been opened.
  if (!byId("groups").children.length) byId("groups").append(...sections);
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
