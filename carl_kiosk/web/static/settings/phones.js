// The phones and scripts that are paired, and revoking them.

import { get, request } from "../api.js";
import { el, row, showList } from "../dom.js";
import { confirmed, rowButton, toast } from "../feedback.js";
import { dated, joined } from "../format.js";
import { refreshing } from "./store.js";

const PATH = "/page/pairings";
const SCOPES = { script: "A script", read: "May only watch", overlay: "Ratings only" };

export async function phones() {
  const list = el("ul", { class: "list" });

  async function refresh() {
    showList(list, (await get(PATH)).pairings, (pairing) => {
      const { name, scope, created, current } = pairing;
      const detail = joined(current && "This phone", SCOPES[scope], `Paired ${dated(created)}`);
      return row(
        name,
        detail,
        rowButton("Revoke", name, () => revoke(pairing)),
      );
    });
  }

  async function revoke({ id, name, current }) {
    const question = `Revoke ${current ? "this phone" : name}?`;
    if (!(await confirmed(question, "It is shut out until it pairs again.", "Revoke"))) return;
    await request("DELETE", `${PATH}/${id}`);
    if (current) return location.replace("/pair");
    await refresh();
    toast("Revoked.");
  }

  await refreshing(list, refresh);
  return [list, el("p", { class: "hint" }, "To add a phone, hold Carl’s button or its screen.")];
}
