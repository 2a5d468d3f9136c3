// Entering, testing and clearing keys. Carl never sends one back.

import { Refusal, request } from "../api.js";
import { el, link, newId } from "../dom.js";
import { action, confirmed, problemLine } from "../feedback.js";
import { exchange, watch } from "./store.js";

const GEMINI = "GEMINI_API_KEY";

export function geminiKey({ keys }) {
  const about = el(
    "p",
    { class: "hint" },
    "With a key that has billing, Carl checks anything, in any language, and the talk goes to ",
    "Google. Without billing Google may train on what is sent, so Carl sends only the questions ",
    "and claims that it spots, and cannot search. Get one from ",
    link("Google AI Studio", "https://aistudio.google.com/apikey"),
    ".",
  );
  return [about, keyForm(keys.find(({ name }) => name === GEMINI))];
}

export const otherKeys = ({ keys }) => keys.filter(({ name }) => name !== GEMINI).map(keyForm);

export const hasGeminiKey = ({ keys }) => keys.some(({ name, set }) => name === GEMINI && set);

function keyForm({ name, service }) {
  const path = `/page/keys/${name}`;
  const problem = problemLine();
  const status = el("p", { id: newId(), class: "hint", role: "status" });
  const input = el("input", {
    id: newId(),
    type: "password",
    autocomplete: "off",
    "aria-describedby": `${problem.id} ${status.id}`,
  });

  async function save() {
    await exchange("PUT", path, { key: input.value });
    input.value = "";
  }

  async function test() {
    status.textContent = "Testing…";
    const { ok, text } = await request("POST", `${path}/test`, { key: input.value }).finally(() =>
      status.replaceChildren(),
    );
    if (!ok) throw new Refusal(text);
    status.textContent = input.value ? `${text} Save it to use it.` : text;
  }

  async function clear() {
    if (
      await confirmed(`Clear the ${service} key?`, "Carl cannot show it to you first.", "Clear")
    ) {
      await exchange("DELETE", path);
      input.focus();
    }
  }

  const button = (words, work) =>
    el("button", { type: "button", onclick: action(work, problem) }, words);
  const saving = el("button", { class: "primary" }, "Save");
  const clearing = button("Clear", clear);
  watch(({ keys }) => {
    const { set, locked } = keys.find((key) => key.name === name);
    input.placeholder = set ? "Paste another to replace it" : "Paste the key";
    input.disabled = saving.hidden = Boolean(locked);
    clearing.hidden = !set || Boolean(locked);
    status.textContent = locked ?? (set ? "A key is saved. It is never shown again." : "");
  });
  return el(
    "form",
    { class: "field", "aria-label": service, onsubmit: action(save, problem) },
    el("div", {}, el("label", { for: input.id }, `${service} key`), input),
    problem,
    status,
    el("div", { class: "actions" }, saving, button("Test", test), clearing),
  );
}
