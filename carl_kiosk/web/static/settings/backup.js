// Saving a backup on the phone, and restoring one.

import { download } from "../api.js";
import { el } from "../dom.js";
import { action, attempt, insisting, problemLine } from "../feedback.js";
import { load } from "./store.js";

const PATH = "/page/backup";
const HINT =
  "One file with Carl’s settings, history, documents, personas, blocked words and marks. " +
  "It holds no key or password, but whoever has the file can read the rest.";

export function backup() {
  const [problem, outcome] = [problemLine(), el("div", { class: "stack", role: "status" })];
  const picker = el("input", { type: "file", accept: ".zip", hidden: true, onchange: picked });

  function say(text, notes = []) {
    const smallPrint = notes.map((note) => el("p", { class: "hint" }, note));
    outcome.replaceChildren(el("p", {}, text), ...smallPrint);
  }

  /** `work` gives `{text, notes}`, or null if the owner drew back. */
  async function working(label, work) {
    outcome.replaceChildren(el("p", {}, label), el("progress", { "aria-label": label }));
    const done = await work().finally(() => outcome.replaceChildren());
    if (done) say(done.text, done.notes);
  }

  async function save() {
    const { headers } = await download(PATH);
    const notes = JSON.parse(headers.get("Carl-Notes"));
    return { text: "The backup is in this phone’s downloads.", notes };
  }

  async function picked() {
    const [file] = picker.files;
    picker.value = "";
    const restore = async () => {
      const done = await insisting("Restore this backup?", "Restore", "PUT", PATH, file);
      await load();
      return done;
    };
    if (file) await attempt(() => working("Reading the backup", restore), problem);
  }

  const onclick = action(() => working("Making the backup", save), problem);
  const buttons = [
    el("button", { type: "button", class: "primary", onclick }, "Save a backup"),
    el("button", { type: "button", onclick: () => picker.click() }, "Restore a backup"),
  ];
  const hint = el("p", { class: "hint" }, HINT);
  return [el("div", { class: "stack" }, hint, buttons, picker, outcome, problem)];
}
