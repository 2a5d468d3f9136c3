// The History view: search, export and delete.

import { get, request } from "./api.js";
import { card } from "./card.js";
import { byId, el, setText, showList } from "./dom.js";
import { on } from "./feed.js";
import { action, attempt, confirmed, rowButton, toast } from "./feedback.js";
import { counted, joined, moment } from "./format.js";
import { isShown } from "./tabs.js";

const PAGE = 30;
const LARGEST_PAGE = 200;
const TYPING_MS = 250;
/** A fact is written a little after its banner is shown. */
const WRITING_MS = 1500;
const KEPT = {
  nothing: "Carl is keeping nothing new.",
  facts: "Carl keeps checked facts, not the talk.",
  transcript: "Carl keeps a transcript too, which an export includes.",
};

let shown = { facts: [], next: null };
let latestLoad = 0;
let timer = null;

/** Gives the function that refreshes the view. */
export function startHistory() {
  byId("query").oninput = () => later(() => load(PAGE), TYPING_MS);
  byId("search").onsubmit = action(() => load(PAGE));
  byId("older").onclick = action(older);
  byId("delete-history").onclick = action(deleteAll);
  for (const news of ["banner", "banners"]) {
    on(news, () => (isShown("history") ? later(refreshOrEmpty, WRITING_MS) : show([], null)));
  }
  return refresh;
}

function later(work, delay) {
  clearTimeout(timer);
  timer = setTimeout(() => attempt(work), delay);
}

function refresh() {
  return Promise.all([load(Math.min(Math.max(shown.facts.length, PAGE), LARGEST_PAGE)), report()]);
}

/** What was to be forgotten must not stay here because the store is down. */
function refreshOrEmpty() {
  return refresh().catch((error) => {
    show([], null);
    throw error;
  });
}

async function report() {
  const { debates } = await get("/page/history/debates");
  byId("debates").hidden = !debates.length;
  showList(byId("reports"), debates, ({ started_at, seconds, lines }) => {
    const minutes = Math.max(1, Math.round(seconds / 60));
    const when = joined(started_at && moment(started_at), `${minutes} min`);
    const figures = lines.map((line) => el("p", { class: "hint", dir: "auto" }, line));
    return el("li", {}, el("p", {}, when), figures);
  });
}

async function older() {
  const count = shown.facts.length;
  await load(PAGE, shown);
  byId("facts").children[count]?.querySelector("summary").focus();
}

async function load(limit, after = { facts: [], next: "" }) {
  const [q, own] = [byId("query").value.trim(), ++latestLoad];
  const page = await get(`/api/history?${new URLSearchParams({ q, limit, before: after.next })}`);
  if (own !== latestLoad) return;
  show([...after.facts, ...page.facts], page.next);
  setText(byId("found"), summary(q, page.keep));
  for (const link of byId("exports").children) {
    link.href = `/page/history/export?${new URLSearchParams({ format: link.dataset.format, q })}`;
  }
}

function summary(query, keep) {
  const count = shown.facts.length;
  if (!query) return `${count ? "" : "Nothing here yet. "}${KEPT[keep]}`;
  if (!count) return "Nothing matches.";
  return `Found ${shown.next ? "more than " : ""}${counted(count, "fact")}.`;
}

function show(facts, next) {
  shown = { facts, next };
  byId("older").hidden = next === null;
  showList(byId("facts"), facts, (fact) => {
    const text = fact.banner || fact.text || fact.answer || fact.question;
    const control = rowButton("Delete", text, () => deleteOne(fact));
    const claim = fact.is_claim ? fact.answer : `${fact.question} ${fact.answer}`;
    return card({ ...fact, text, claim, heard: fact.said }, control);
  });
}

async function deleteOne({ id }) {
  if (!(await confirmed("Delete this fact?", "It cannot be brought back.", "Delete"))) return;
  await request("DELETE", `/page/history/${id}`);
  show(
    shown.facts.filter((fact) => fact.id !== id),
    shown.next,
  );
  toast("Deleted.");
  await report();
}

async function deleteAll() {
  const consequence =
    "Every fact and transcript goes, whatever the search. None can be brought back.";
  if (!(await confirmed("Delete all history?", consequence, "Delete all"))) return;
  await request("DELETE", "/page/history");
  await refresh();
  toast("The history is empty.");
}
