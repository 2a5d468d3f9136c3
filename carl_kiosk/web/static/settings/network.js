// Wi-Fi, the clock, the time zone and the country. The hotspot's own page has the chooser too.

import { get, request, send } from "../api.js";
import { el, newId, row, setText, showList } from "../dom.js";
import { action, attempt, confirmed, problemLine, rowButton, toast } from "../feedback.js";
import { refreshing } from "./store.js";

const PATH = "/page/network";
const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const POLL_MS = 2000;
const KEEP_OPEN_MS = 60_000;
const AFTER_JOINING =
  "This phone may lose touch with Carl meanwhile, so watch Carl’s screen. If it works, scan the new code there. If not, the screen says why, and you can try again here.";

export const readClock = () => get(`/page/clock?zone=${encodeURIComponent(ZONE)}`);
export const sendClock = () => request("PATCH", "/page/clock", { time: Date.now() / 1000 });
export const sendZone = () => request("PATCH", "/page/clock", { zone: ZONE });

const labelled = (words, control) =>
  el("div", { class: "field" }, el("label", { for: control.id }, words), control);

/** Tell Carl what it cannot know with no network, and keep its hotspot open while this page is. */
export async function lookAfterCarl() {
  if (!(await get("/page/about")).is_appliance) return;
  const { time, is_placed } = await readClock();
  await Promise.allSettled([time || sendClock(), is_placed || sendZone()]);
  if ((await get(PATH)).stage === "idle") return;
  setInterval(() => document.hidden || get(PATH).catch(() => {}), KEEP_OPEN_MS);
}

function countryList({ countries }, chosen) {
  const sorted = Object.entries(countries).sort(([, a], [, b]) => a.localeCompare(b));
  const options = sorted.map(([value, name]) => el("option", { value, selected: value === chosen }, name));
  return el("select", { id: newId(), required: true }, !chosen && new Option("Not chosen", ""), options);
}

/** A form that joins a network. It sends the events `joining`, and then `refused` or `joined`. */
export function chooser({ nearby, trouble }, clock) {
  const typed = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
  const name = el("input", { id: newId(), dir: "auto", ...typed });
  // In plain sight, since a slip costs a minute, and so that no browser offers to save it.
  const password = el("input", { id: newId(), enterkeyhint: "go", ...typed });
  const country = countryList(clock, clock.phone.country ?? clock.country);
  const [nameField, passwordField] = [labelled("Its name", name), labelled("Wi-Fi password", password)];
  const [problem, status] = [problemLine(), el("p", { role: "status" })];
  const group = newId();

  function option(network) {
    const onchange = () => {
      name.value = network?.name ?? "";
      nameField.hidden = Boolean(network);
      passwordField.hidden = network?.needs_password === false;
      chosen = network;
      [nameField, passwordField].find((each) => !each.hidden)?.lastChild.focus();
    };
    const disabled = network?.is_supported === false;
    const note = disabled ? "Carl cannot join this kind" : network?.strength < 35 && "Weak signal";
    return el(
      "label",
      { class: "choice" },
      el("input", { type: "radio", name: group, required: true, disabled, onchange }),
      el("span", {}, el("bdi", {}, network?.name ?? "Another network…"), note && el("span", { class: "hint" }, note)),
    );
  }

  async function join() {
    // A field would drop a line break, which a network's name may hold.
    const wanted = chosen?.name ?? name.value;
    await request("POST", `${PATH}/join`, { name: wanted, password: password.value, country: country.value });
    fields.hidden = true;
    status.replaceChildren("Carl is joining ", el("bdi", {}, wanted), `. ${AFTER_JOINING}`);
    form.dispatchEvent(new Event("joining"));
    awaitOutcome();
  }

  async function awaitOutcome() {
    let state;
    do {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      state = await send(PATH, { signal: AbortSignal.timeout(4 * POLL_MS) })
        .then((response) => response.json())
        .catch(() => null);
    } while (!state || state.stage === "joining");
    [status.textContent, problem.textContent, fields.hidden] = ["", state.trouble ?? "", false];
    problem.scrollIntoView({ block: "center" });
    form.dispatchEvent(new Event(state.trouble ? "refused" : "joined"));
  }

  let chosen = null;
  nameField.hidden = passwordField.hidden = true;
  problem.textContent = trouble ?? "";
  const fields = el(
    "div",
    { class: "stack" },
    el("fieldset", {}, el("legend", {}, "Which network is yours?"), [...nearby, null].map(option)),
    nameField,
    passwordField,
    labelled("Country", country),
    el("button", { class: "primary" }, "Join"),
  );
  const onsubmit = async (event) => {
    await action(join, problem)(event);
    problem.scrollIntoView({ block: "center" });
  };
  const form = el("form", { class: "stack", onsubmit }, problem, status, fields);
  return form;
}

export async function wifi() {
  const [status, list, problem] = [el("p"), el("ul", { class: "list" }), problemLine()];
  const choose = el("button", { onclick: action(look, problem) }, "Choose a network");
  const place = el("div", { class: "field" }, choose);

  async function refresh() {
    const { stage, current, saved } = await get(PATH);
    const onHotspot = stage === "open" || stage === "alone";
    if (current && !onHotspot) status.replaceChildren("Carl is on ", el("bdi", {}, current), ".");
    else status.textContent = onHotspot ? "This phone is on Carl’s own Wi-Fi." : "Carl is on no Wi-Fi.";
    const networks = saved.map((name) => ({ name, isInUse: name === current }));
    showList(list, networks, ({ name, isInUse }) =>
      row(name, isInUse ? "In use" : "Remembered", rowButton("Forget", name, () => forget(name, isInUse))),
    );
  }

  async function look() {
    const form = chooser(...(await Promise.all([request("POST", `${PATH}/scan`), readClock()])));
    form.addEventListener("joined", () => {
      place.replaceChildren(choose);
      attempt(refresh, problem);
    });
    place.replaceChildren(form);
  }

  async function forget(name, isInUse) {
    const consequence = isInUse
      ? "Carl leaves it now, and this phone may lose touch. Hold Carl’s button to set up Wi-Fi again."
      : "Carl will need its password to join it again.";
    if (!(await confirmed(`Forget ${name}?`, consequence, "Forget"))) return;
    await request("POST", `${PATH}/forget`, { name });
    await refresh();
    toast("Forgotten.");
  }

  const part = el("div", { class: "field" }, status, list, problem, place);
  part.refresh = () => attempt(refresh, problem);
  // A Carl on a cable may have no Wi-Fi at all, and still has a clock.
  await part.refresh();
  return [part];
}

export async function clock() {
  const [status, problem] = [el("p"), problemLine()];
  const first = await readClock();
  const country = countryList(first, first.country);
  country.onchange = action(async () => {
    await request("PATCH", "/page/clock", { country: country.value });
    toast("Saved.");
  }, problem);

  async function refresh() {
    const { time, zone, country: code } = await readClock();
    const place = zone.split("/").at(-1).replaceAll("_", " ");
    setText(status, time ? `Carl’s clock says ${time.slice(11, 16)} (${place}).` : "Carl’s clock is not set.");
    country.value = code ?? "";
  }

  async function copy() {
    await sendClock();
    await sendZone();
    await refresh();
    toast("Set.");
  }

  const button = el("button", { onclick: action(copy, problem) }, "Use this phone’s time");
  const part = el("div", { class: "field" }, status, button, problem);
  await refreshing(part, refresh);
  return [part, labelled("Country, for the Wi-Fi’s channels", country)];
}
