// A USB disk for the encyclopedia.

import { Refusal, get, request } from "../api.js";
import { el, row, setText, showList } from "../dom.js";
import { action, attempt, confirmed, problemLine, rowButton, toast } from "../feedback.js";
import { joined, size } from "../format.js";
import { refreshing } from "./store.js";

const PATH = "/page/disk";
const UNUSABLE = "Carl cannot use this one. It needs exFAT, FAT32, NTFS or ext4";

export async function usbDisk() {
  const status = el("p", { role: "status" });
  const list = el("ul", { class: "list" });
  const problem = problemLine();
  const again = el("button", { onclick: action(lookAgain, problem) }, "Look again");
  const stop = el("button", { onclick: action(letGo, problem) }, "Stop using the disk");
  let inUse = null;

  function show(state) {
    inUse = state.disks.find(({ in_use }) => in_use);
    setText(status, inWords(state, inUse));
    showList(list, state.disks, diskRow);
    stop.hidden = !state.chosen;
  }

  function diskRow({ id, name, format, size_bytes, in_use }) {
    const detail = joined(in_use && "In use", size(size_bytes), format ?? UNUSABLE);
    const choose = () => attempt(() => use(id), problem);
    return row(name, detail, id && !in_use && rowButton("Use", name, choose));
  }

  async function use(id) {
    const state = await request("PUT", PATH, { id });
    show(state);
    if (state.refused.length) throw new Refusal(state.refused.join(" "));
  }

  const refresh = async () => show(await get(PATH));

  async function lookAgain() {
    await refresh();
    if (inUse) await use(inUse.id);
  }

  async function letGo() {
    const loss = "Carl no longer reads the encyclopedias on it. Its files stay as they are.";
    if (!(await confirmed("Stop using the disk?", loss, "Stop using it"))) return;
    show(await request("DELETE", PATH));
    toast("You can unplug the disk.");
  }

  await refreshing(list, refresh);
  const hint = "Carl never formats a disk. It reads any encyclopedia (.zim) that it finds there.";
  return [status, list, problem, again, stop, el("p", { class: "hint" }, hint)];
}

function inWords({ disks, chosen, free_bytes, encyclopedias }, inUse) {
  if (!inUse && chosen) return "Carl’s disk is not plugged in, or cannot be opened.";
  if (!disks.length) return "For a larger Wikipedia than the card holds, plug in a USB disk.";
  if (!inUse) return "Choose a disk for the encyclopedia.";
  const reads = encyclopedias.length ? `From this disk Carl reads ${encyclopedias.join(", ")}. ` : "";
  if (free_bytes === null) return `${reads}Carl cannot write to it: have a computer check it.`;
  return `${reads}Downloads of Wikipedia, under Knowledge, go to it. It has ${size(free_bytes)} free.`;
}
