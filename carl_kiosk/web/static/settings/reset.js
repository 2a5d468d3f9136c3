// Giving Carl away.

import { el } from "../dom.js";
import { action, insisting, problemLine } from "../feedback.js";

const ABOUT =
  "Erases what you added, so that Carl greets its next owner as new. To keep any of it, make a backup first. Wikipedia stays, as do the settings for how the screen, button and light are fitted. A USB disk keeps its files.";
const CAVEAT =
  "Wi-Fi that was set up in Raspberry Pi Imager stays, and an expert can sometimes recover erased files. For a stranger, write a new image to the card.";
const UNDER_WAY =
  "Carl is erasing everything, and this phone is no longer paired. Leave Carl switched on until its screen asks for the capital of Australia. If anything could not be erased, the screen says so.";

export function giveAway() {
  const problem = problemLine();

  async function erase() {
    if (!(await insisting("Give Carl away?", "Erase everything", "POST", "/page/reset"))) return;
    // With no button, since the page behind it has nothing more to show.
    const words = [el("h2", {}, "Goodbye"), el("p", {}, UNDER_WAY)];
    const farewell = el("dialog", {}, el("div", { class: "stack" }, words));
    document.body.append(farewell);
    farewell.showModal();
  }

  return [
    el("p", {}, ABOUT),
    el("button", { onclick: action(erase, problem) }, "Erase everything…"),
    problem,
    el("p", { class: "hint" }, CAVEAT),
  ];
}
