// Assist mode's Live view: the talk with its cards, oldest first, as in a chat.

import { byId, el, showList } from "./dom.js";
import { on } from "./feed.js";

const MOST_ENTRIES = 500;
/** A finger seldom stops exactly at the end. */
const NEAR_END_PX = 48;

let entries = [];
let isFollowing = true;

/** `drawCard` makes a banner's element. */
export function startTimeline(drawCard) {
  const [pane, list, newest] = ["timeline-pane", "timeline", "newest"].map(byId);

  function show(latest) {
    entries = latest.slice(-MOST_ENTRIES);
    // Safari has no scroll anchoring, and the oldest entries go while someone may be reading.
    const anchor = [...list.querySelectorAll(".remark")].find((p) => p.offsetTop >= pane.scrollTop);
    const before = anchor?.offsetTop;
    const top = pane.scrollTop;
    showList(list, entries, (entry) => ("said" in entry ? remark(entry) : drawCard(entry)));
    if (isFollowing || !entries.length) follow();
    else if (anchor?.isConnected) pane.scrollTop = top + anchor.offsetTop - before;
  }

  function follow() {
    pane.scrollTop = pane.scrollHeight;
    setFollowing(true);
  }

  function setFollowing(follows) {
    isFollowing = follows;
    newest.hidden = follows;
  }

  function add(entry) {
    if (!document.body.classList.contains("assist")) return;
    const isKnown = entries.some(({ id }) => id === entry.id);
    show(isKnown ? entries.map((old) => (old.id === entry.id ? entry : old)) : [...entries, entry]);
  }

  pane.onscroll = () => {
    setFollowing(pane.scrollHeight - pane.clientHeight - pane.scrollTop < NEAR_END_PX);
  };
  newest.onclick = () => {
    follow();
    pane.focus();
  };
  // A keyboard, a turn of the phone or a visit to another view changes where the end is.
  new ResizeObserver(() => isFollowing && follow()).observe(pane);
  on("state", ({ timeline }) => {
    const isAssist = document.body.classList.toggle("assist", timeline);
    // No other mode is sent the timeline, so "Carl, forget that" would not reach a hidden one.
    if (!isAssist && entries.length) show([]);
  });
  on("timeline", show);
  on("remark", add);
  on("banner", add);
}

function remark({ said, speaker, own }) {
  const name = own ? "You" : speaker;
  return el(
    "p",
    { class: own ? "remark own" : "remark" },
    name && el("bdi", {}, name),
    el("span", { dir: "auto" }, said),
  );
}
