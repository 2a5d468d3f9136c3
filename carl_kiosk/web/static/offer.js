// The offer of Wikipedia to a Carl that has no encyclopedia, over the Live and Knowledge views.

import { get, request } from "./api.js";
import { byId, setText } from "./dom.js";
import { on } from "./feed.js";
import { action, confirmed, toast } from "./feedback.js";
import { joined, size } from "./format.js";
import { isShown } from "./tabs.js";

const PATH = "/page/knowledge";
const BUSY_POLL_MS = 700;
/** The installer, a terminal or another phone may get one meanwhile. */
const IDLE_POLL_MS = 5000;

let offer = null;
let listening = false;
let timer = null;
let refreshLibrary = null;

/** `changed` is called once the download is done. */
export function startOffer(changed) {
  refreshLibrary = changed;
  byId("offer-get").onclick = action(download);
  byId("offer-cancel").onclick = action(cancel);
  byId("offer-decline").onclick = action(decline);
  addEventListener("hashchange", refreshOffer);
  // This comes with each new connection.
  on("banners", refreshOffer);
  on("state", (state) => {
    listening = state.listening;
    place();
  });
}

/** Resolves to whether there is an offer. */
export async function refreshOffer() {
  place();
  // The strip already says when Carl cannot be reached.
  const reply = await get(`${PATH}/offer`).catch(() => ({ offer }));
  const before = offer;
  offer = reply.offer;
  clearTimeout(timer);
  if (offer && !document.hidden) {
    timer = setTimeout(refreshOffer, offer.progress ? BUSY_POLL_MS : IDLE_POLL_MS);
  }
  if (offer) draw(offer);
  place();
  if (before?.progress && !offer) {
    toast("Carl has Wikipedia now.");
    refreshLibrary();
  }
  return Boolean(offer);
}

/** During a meal, the Live view is for banners. */
function place() {
  byId("offer").hidden = !offer || !(isShown("knowledge") || (isShown("live") && !listening));
}

function draw({ edition, about, size_bytes, begun, progress, job, problem }) {
  setText(byId("offer-title"), progress ? "Getting Wikipedia" : "Carl has no encyclopedia yet");
  setText(byId("offer-about"), progress ? step(progress) : about && `${about}.`);
  setText(byId("offer-problem"), problem);
  const verb = begun ? "Carry on" : problem ? "Try again" : "Get Wikipedia";
  setText(byId("offer-get"), joined(verb, edition && `about ${size(size_bytes)}`));
  byId("offer-get").hidden = !edition || Boolean(progress);
  byId("offer-pitch").hidden = byId("offer-decline").hidden = Boolean(progress);
  byId("offer-cancel").hidden = !job;
  const bar = byId("offer-progress");
  bar.hidden = !progress;
  if (progress?.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
}

function step({ phase, done, total }) {
  const amount = total ? `${phase}: ${size(done)} of ${size(total)}.` : "Asking Kiwix.";
  return `${amount} You can close this page.`;
}

async function download() {
  await request("POST", `${PATH}/wikipedia`, { edition: offer.edition });
  await refreshOffer();
}

async function cancel() {
  await request("DELETE", `${PATH}/jobs/${offer.job}`);
  await refreshOffer();
}

async function decline() {
  const later = "Carl will stop offering it. You can still get it under Knowledge.";
  if (await confirmed("Go without Wikipedia?", later, "Go without")) {
    await request("PATCH", "/page/settings", { "kiwix.wanted": "off" });
    offer = null;
    clearTimeout(timer);
    place();
  }
}
