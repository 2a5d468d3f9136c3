// The installed version, looking for a newer one, and following it through Carl's restart.

import { get, request } from "../api.js";
import { el, setText } from "../dom.js";
import { action, confirmed, problemLine } from "../feedback.js";
import { dated, joined, moment } from "../format.js";
import { refreshing } from "./store.js";

const PATH = "/page/update";
const POLL_MS = 1500;
const WARNING =
  "Carl will stop, and its screen will be dark, for several minutes. Leave it plugged in. " +
  "If the new version does not start, Carl goes back to this one.";
const AWAY = "Carl is restarting, which can take several minutes. Leave it plugged in.";
const KEPT = "Carl is as it was, with everything it had.";
/** In order: what the installer is doing, and why it would stop there. */
const STEPS = {
  space: ["Getting ready.", "There is not enough room. Remove something under Knowledge."],
  packages: ["Preparing the system.", "The system could not be prepared. Is Carl on the internet?"],
  libraries: ["Getting the new version.", "It could not be fetched. Is Carl on the internet?"],
  data: ["Keeping a copy of your things.", "There was no room for a safe copy of your things."],
  models: ["Updating what Carl knows.", "What it needs to know could not be fetched."],
  start: ["Making sure that the new version works.", "The new version did not start."],
};
const TROUBLES = {
  unreachable: "Carl could not reach the place that its updates come from. Is it on the internet?",
  unusable: "Carl could not make use of what it found. Try again another day.",
};

const named = ({ version, date }) => joined(`Carl ${version}`, dated(date));

export async function update() {
  const installed = el("p");
  const news = el("p", { class: "soft", role: "status" });
  const trouble = problemLine();
  const problem = problemLine();
  const bar = el("progress", { "aria-label": "Update" });
  const label = { role: "group", "aria-label": "What is new" };
  const changes = el("p", { class: "theirs changes", dir: "auto", tabindex: 0, ...label });
  const button = (words, kind, work) =>
    el("button", { class: kind, onclick: action(work, problem) }, words);
  const install = button("Install the update", "primary", confirmAndInstall);
  const check = button("Look for an update", null, () => begin("check"));
  // This page is still the old Carl's.
  const finish = button("Finish", "primary", async () => location.reload());
  const parts = [installed, trouble, news, bar, changes, problem, install, finish, check];
  const whole = el("div", { class: "stack" }, parts);
  let [status, first, timer] = [null, null, null];

  function show(latest) {
    status = latest;
    const { busy, offer, outcome, step } = status;
    first ??= status;
    const isStale = first.installed?.commit !== status.installed?.commit;
    setText(installed, status.installed && `Installed: ${named(status.installed)}`);
    setText(news, newsOf(status));
    setText(trouble, busy ? "" : troubleOf(status));
    setText(changes, status.changes || "It comes with no list of changes.");
    install.hidden = changes.hidden = !offer || Boolean(busy);
    finish.hidden = !(isStale && outcome === "updated");
    check.hidden = Boolean(busy) || !finish.hidden;
    bar.hidden = !busy;
    const names = Object.keys(STEPS);
    if (busy === "installing") bar.value = (names.indexOf(step) + 1) / (names.length + 1);
    else bar.removeAttribute("value");
    if (busy) lookAgain();
  }

  function lookAgain() {
    clearTimeout(timer);
    timer = setTimeout(refresh, POLL_MS);
  }

  async function refresh() {
    try {
      show(await get(PATH));
    } catch (error) {
      if (!status?.busy) throw error;
      if (status.busy === "installing") setText(news, AWAY);
      lookAgain();
    }
  }

  async function begin(work, body) {
    try {
      show(await request("POST", `${PATH}/${work}`, body));
    } catch (error) {
      // Another phone may have been quicker.
      await refresh();
      throw error;
    }
  }

  async function confirmAndInstall() {
    const { version, commit } = status.offer;
    const isSure = await confirmed(`Install Carl ${version}?`, WARNING, "Install");
    if (isSure) await begin("install", { commit });
  }

  await refreshing(whole, refresh);
  return [whole];
}

function newsOf({ busy, step, outcome, offer, found, checked }) {
  if (busy === "checking") return "Looking for an update.";
  if (busy) return `${STEPS[step]?.[0] ?? "Updating."} You can close this page.`;
  if (outcome === "updated") return "The update is installed.";
  if (offer) return `There is a newer one: ${named(offer)}`;
  if (found === "current") return `Carl was up to date when you last looked (${moment(checked)}).`;
  return found ? "" : "Carl looks for an update only when you ask.";
}

function troubleOf({ outcome, step, found }) {
  if (outcome === "interrupted") return `The update was cut off, perhaps by a power cut. ${KEPT}`;
  if (outcome === "failed") return `The update was not made. ${STEPS[step]?.[1] ?? ""} ${KEPT}`;
  return TROUBLES[found];
}
