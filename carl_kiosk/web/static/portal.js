// The page that a phone lands on when it joins Carl's hotspot.

import { get, request } from "./api.js";
import { byId, el } from "./dom.js";
import { action, attempt } from "./feedback.js";
import { chooser, readClock, sendClock, sendZone } from "./settings/network.js";

const ALONE =
  "Carl’s screen now has a second code. Tap Done if you see it, and scan that code with this phone’s camera to open Carl’s page.";

async function stayAlone() {
  await request("POST", "/page/network/alone");
  // An iPhone asks whether it has signed in only when a page loads.
  location.reload();
}

const problem = byId("problem");
await attempt(async () => {
  // A phone with an odd date or zone can still choose a network, and Settings will say why.
  await Promise.allSettled([sendClock(), sendZone()]);
  const [state, clock] = await Promise.all([get("/page/network"), readClock()]);
  if (state.stage === "alone") return byId("choice").append(el("p", {}, ALONE));
  const form = chooser(state, clock);
  const alone = el("button", { class: "quiet", onclick: action(stayAlone, problem) }, "Use Carl without Wi-Fi");
  form.addEventListener("joining", () => (alone.hidden = true));
  form.addEventListener("refused", () => (alone.hidden = false));
  byId("choice").append(form, alone);
}, problem);
