// Settings in an owner's words. One that is not here is shown with its name and its comment from
// config.ini. A choice is its name, or its name and a line about it. The words for modes and
// providers come with the settings, as `labels` and `wording`.

import { titled } from "../format.js";

export const GEMINI = "GEMINI_API_KEY";
/** For wherever the page asks for that key. */
export const BILLING =
  "With billing, Gemini hears the talk and searches the web. A free key has no search and gets no talk: Google may train on what it is sent, so Carl sends it only the questions and claims that it spots.";

const WORDING = {
  "carl.manner": {
    label: "When Carl speaks up",
    choices: {
      answers_and_corrections: ["Answers and corrections", "Even when nobody asked."],
      answers_only: ["Answers only", "Carl corrects nobody."],
      when_asked: ["Only when asked", "Say its name first."],
    },
  },
  "carl.caution": {
    label: "How sure Carl must be",
    hint: "For checks made on the device.",
    choices: {
      cautious: ["Cautious", "Fewer banners, and fewer mistakes."],
      normal: ["Normal", "Right for most tables."],
      eager: ["Eager", "More banners, and more mistakes."],
    },
  },
  "carl.politics": { label: "Join in on politics", hint: "When off, Carl waits to be asked." },
  "carl.name": { label: "What you call Carl", hint: "" },
  "carl.languages": {
    label: "Languages at the table",
    hint: "The usual one first, such as: en, es. The screen follows it. On the device, Carl checks English only.",
  },
  "kiwix.wanted": { label: "Offer Wikipedia", hint: "While Carl has no encyclopedia." },
  "context.place": {
    label: "Where the table is",
    hint: "A town, for questions such as “when is sunset?”. Gemini is told it, if Carl uses Gemini.",
    empty: "Not given",
  },
  "audio.device": { label: "Which microphone", hint: "", empty: "Carl’s choice" },
  "audio.second_device": {
    label: "The second speaker’s microphone",
    hint: "For a debate, or for assisting you. With none, a stereo microphone serves both.",
    empty: "None",
  },
  "audio.floor_db": {
    label: "Ignore voices quieter than, in dB",
    hint: "Such as -40, for a television next door. Nearer to 0 ignores more.",
    empty: "Hear every voice",
  },
  "voice.speak": {
    label: "Carl reads aloud",
    hint: "In English, if it has a speaker. A tap or “Carl, stop” cuts it short.",
    choices: {
      never: "Never",
      when_asked: ["When asked", "By name, or from a phone."],
      always: ["Always", "Unasked answers and corrections too."],
    },
  },
  "voice.volume": { label: "Volume", hint: "Ask Carl something to hear it.", slider: true },
  "voice.device": {
    label: "Which speaker",
    hint: "A Pi’s own headphone socket is used only if you choose it.",
    empty: "Carl’s choice",
  },
  "screen.rotation": {
    label: "Rotation",
    choices: { 0: "Upright", 90: "Turned right", 180: "Upside down", 270: "Turned left" },
    menu: true,
  },
  "screen.layout": {
    label: "Read from",
    choices: { upright: "One side", both_sides: "Both sides, lying flat" },
    menu: true,
  },
  "screen.large_print": {
    label: "Large print",
    hint: "Only the sentence and its source, as large as they will go.",
  },
  "screen.captions": {
    label: "Captions",
    hint: "The last lines of talk, very large. They are never stored.",
  },
  "carl.quote": { label: "Show the words heard", hint: "So that a mishearing is plain to all." },
  "screen.sleep_after_minutes": {
    label: "Minutes until a paused screen goes dark",
    hint: "0 means never.",
  },
  "screen.margin": {
    label: "Blank border, in percent",
    hint: "From 0 to 20, for a television or a frame that hides the edges.",
  },
  "button.led_pin": { label: "The light (LED)", hint: "It is lit while Carl listens." },
  "button.pin": { label: "The button", hint: "With none, the screen speaks only of tapping." },
  "button.power_off_seconds": {
    label: "Seconds to hold the button to shut down",
    hint: "If this is empty, neither the button nor the screen shuts Carl down.",
    empty: "Never",
  },
  "gemini.daily_cap_dollars": {
    label: "Most to spend in a day, in US dollars",
    hint: "When its own estimate reaches this, Carl stops using paid engines for the day.",
    empty: "No cap",
  },
  "history.keep": {
    label: "Carl keeps",
    hint: "No transcript is kept while captions are on.",
    choices: {
      nothing: "Nothing",
      facts: ["Checked facts", "Without the talk around them."],
      transcript: ["A transcript", "The talk as well. The screen tells the table so."],
    },
  },
  "history.retention_days": {
    label: "Days to keep it",
    hint: "Anything older is deleted. 0 keeps it for ever.",
  },
  "carl.mode": { label: "What Carl is for" },
  "assist.persona": {
    label: "Persona in use",
    hint: "If it has documents, Carl reads only those, in every mode. Personas are under Knowledge.",
    empty: "None",
  },
  "online.vectara_corpus": { label: "Vectara corpus", empty: "None" },
  "assist.cooldown_seconds": {
    label: "Seconds between suggestions",
    hint: "A question that is put to Carl never waits.",
  },
  "assist.own_voice": {
    label: "Your own voice",
    hint: "What you say gets no card. Give your speaker’s name, or channel 1 or channel 2.",
    empty: "Not given",
  },
  "assist.threshold": {
    label: "How well a document must fit the talk",
    hint: "From -20 to 20. Higher gives fewer suggestions.",
  },
  "assist.embeddings": {
    label: "Who searches your documents",
    hint: "If you choose Gemini, it is sent the documents and the talk.",
    menu: true,
  },
  "debate.allow": {
    label: "Sites that evidence may come from",
    hint: "With commas between, such as: who.int, bbc.com. Any .gov site is allowed too.",
    empty: "Only .gov sites",
  },
  "debate.speakers": {
    label: "The speakers’ names",
    hint: "With a comma between: the first microphone or left channel, then the other.",
  },
  "engines.hear": {
    label: "Who hears the talk",
    hint: "Automatic means Gemini while there is a key with billing, and otherwise the device. A free key has no search and gets no talk, unless you choose Gemini here, which sends it even though Google may train on it.",
    menu: true,
  },
  "engines.spot": { label: "Who picks out questions and claims", menu: true },
  "engines.check": { label: "Who checks them", menu: true },
  "local.whisper": {
    label: "Speech model on the device",
    hint: "A larger one hears better, and more slowly.",
    choices: { auto: "Automatic" },
    menu: true,
  },
};

const SECTIONS = {
  carl: "Behaviour",
  openai: "Your own server",
  online: "Online sources",
  kiwix: "Wikipedia downloads",
  context: "Place",
  audio: "Sound",
  local: "Models on the device",
  web: "This page",
};

export const sectionTitle = (section) => SECTIONS[section] ?? titled(section);

/** `{label, hint, empty, menu, slider, choices}`, with each choice as `{value, name, detail}`. */
export function wordingOf(setting) {
  const own = setting.wording ?? WORDING[setting.id] ?? { label: titled(setting.name), menu: true };
  const named = own.choices ?? setting.labels ?? {};
  const choices = (setting.choices ?? []).map(String).map((value) => {
    const [name, detail] = [named[value] ?? titled(value)].flat();
    return { value, name, detail };
  });
  return { hint: Object.keys(named).length ? "" : setting.about, ...own, choices };
}

/** The value in force, in a word or two. */
export function valueInWords(setting) {
  const { choices, empty } = wordingOf(setting);
  return choices.find(({ value }) => value === setting.value)?.name ?? (setting.value || empty);
}
