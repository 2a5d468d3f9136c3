// The order of the Settings view. A group's parts are settings, by id, or functions that take
// `{settings, keys}` and give elements. `summary` is the few words beside its title.
// A group with `needsAppliance` is shown only on a Carl that the installer made.

import { el } from "../dom.js";
import { markedWrong } from "../marks.js";
import { backup } from "./backup.js";
import { usbDisk } from "./disk.js";
import { field } from "./field.js";
import { help } from "./help.js";
import { geminiKey, hasGeminiKey, otherKeys } from "./keys.js";
import { DEVICES, loudspeaker, microphone } from "./microphone.js";
import { clock, wifi } from "./network.js";
import { overlay } from "./overlay.js";
import { phones } from "./phones.js";
import { PINS, pins } from "./pins.js";
import { prompts } from "./prompts.js";
import { giveAway } from "./reset.js";
import { room } from "./room.js";
import { update } from "./update.js";
import { sectionTitle, valueInWords } from "./wording.js";
import { blockedWords } from "./words.js";

const valueOf =
  (id) =>
  ({ settings }) =>
    valueInWords(settings.get(id));

export const SECTIONS = {
  "At the table": [
    {
      title: "Gemini key",
      summary: (all) => (hasGeminiKey(all) ? "Saved" : "None"),
      parts: [geminiKey],
    },
    {
      title: "Manners",
      summary: valueOf("carl.manner"),
      parts: ["carl.manner", "carl.caution", "carl.politics", "carl.name"],
    },
    { title: "Language and place", parts: ["carl.languages", "context.place"] },
    {
      title: "Microphone",
      summary: valueOf("audio.device"),
      parts: [microphone, "audio.floor_db", room],
    },
    {
      title: "Voice",
      summary: valueOf("voice.speak"),
      parts: ["voice.speak", "voice.volume", loudspeaker],
    },
    {
      title: "Screen",
      summary: valueOf("screen.rotation"),
      parts: [
        "screen.large_print",
        "screen.rotation",
        "screen.layout",
        "screen.captions",
        "carl.quote",
        "screen.sleep_after_minutes",
        "screen.margin",
      ],
    },
    { title: "Button and light", parts: [pins, "button.power_off_seconds"] },
    { title: "Blocked words", parts: [blockedWords] },
    { title: "Marked wrong", parts: [markedWrong] },
    { title: "A card for the box", parts: [boxCard] },
  ],
  "Cost and privacy": [
    { title: "Cost cap", summary: dailyCap, parts: ["gemini.daily_cap_dollars"] },
    {
      title: "What is kept",
      summary: valueOf("history.keep"),
      parts: ["history.keep", "history.retention_days"],
    },
    { title: "Phones", parts: [phones] },
  ],
  "This Carl": [
    { title: "Wi-Fi and clock", parts: [wifi, clock], needsAppliance: true },
    { title: "Update", needsAppliance: true, parts: [update] },
    { title: "Backup", parts: [backup] },
    { title: "USB disk", needsAppliance: true, parts: [usbDisk] },
    { title: "Give Carl away", needsAppliance: true, parts: [giveAway] },
  ],
  "How Carl works": [
    { title: "Mode", summary: valueOf("carl.mode"), parts: ["carl.mode", "assist.persona"] },
    { title: "Debate and overlay", parts: ["debate.speakers", "debate.allow", overlay] },
    {
      title: "Assist",
      parts: [
        ...["assist.cooldown_seconds", "assist.own_voice"],
        ...["assist.threshold", "assist.embeddings"],
      ],
    },
    {
      title: "Engines and models",
      parts: ["engines.hear", "engines.spot", "engines.check", "local.whisper", providerSettings],
    },
    { title: "Other keys", parts: [otherKeys] },
    { title: "Prompts", parts: [prompts] },
    { title: "Everything else", parts: [everythingElse] },
    { title: "Version and help", parts: [help] },
  ],
};

function boxCard() {
  return [
    el("a", { class: "button", href: "/page/card", target: "_blank" }, "Open the card"),
    el("p", { class: "hint" }, "One page to print: what to say, the button, and what is kept."),
  ];
}

function dailyCap({ settings }) {
  const { value } = settings.get("gemini.daily_cap_dollars");
  return value ? `$${Number(value).toFixed(Number.isInteger(+value) ? 0 : 2)} a day` : "No cap";
}

function providerSettings({ settings }) {
  return [...settings.values()].filter(({ wording }) => wording).map((each) => field(each));
}

/** So that a new setting is on the page before anyone has given it a place. */
function everythingElse({ settings }) {
  const parts = Object.values(SECTIONS)
    .flat()
    .flatMap((group) => group.parts);
  const placed = new Set([...parts, ...DEVICES, ...PINS]);
  const rest = [...settings.values()].filter(({ id, wording }) => !placed.has(id) && !wording);
  const folds = [...new Set(rest.map(({ section }) => section))].map((section) => {
    const fields = rest.filter((each) => each.section === section).map((each) => field(each));
    const summary = el("summary", {}, sectionTitle(section));
    return el("details", { class: "fold" }, summary, el("div", { class: "fields" }, fields));
  });
  return [el("div", {}, folds)];
}
