import { fill, h } from "../dom.js";
import { when } from "../format.js";
import { choice, empty, header } from "../parts.js";
import { get, request } from "../server.js";
import { API, badge, button, form, GROUPS, tick } from "./shared.js";

export const name = "notes";
export const title = "Notes";
export const outline = "M5 4h14v11l-5 5H5zM14 20v-5h5M8 9h8M8 12.5h4";

export async function render(view) {
  const [notes, [, ...contacts]] = await Promise.all([get(`${API}/notes`), get(`${API}/contacts`)]);
  const change = async (...sent) => (await request(...sent), render(view));
  const recipients = [
    ["", "Choose…"],
    ...contacts.map((contact) => [contact.id, contact.name]),
    ...GROUPS.map(([group, label]) => [group, `Everyone in ${label}`]),
  ];

  const row = (note) => h("div",
    h("div.row", h("b", note.name),
      note.delivered ? badge("good", `Delivered ${when(note.delivered)}`) : badge("info", "Waiting"),
      !note.delivered && !note.deliverable && badge("warn", "Needs a PIN to be heard"),
      h("small.faint.grow", note.by_voice ? "PIN, or number and voice" : "PIN only"),
      button("Delete", () => change("DELETE", `${API}/notes/${note.id}`), "Delete this note?")),
    h("p.said", note.text),
    h("p.faint", `They hear: ${note.relayed}`));

  fill(view,
    header(title, "A note is passed on, in the third person, when that caller next rings."),
    h("div.split",
      h("div.card.flush", notes.length
        ? h("div.list.items", notes.map(row))
        : empty(outline, "No notes", "Write one here, or call and say “Tell John that…”")),
      form(({ to, text, by_voice }) =>
        change("POST", `${API}/notes`, { to: Number(to) || to, text, by_voice: Boolean(by_voice) }),
      h("h2", "Leave a note"),
      h("label", "For", choice("For", recipients, "", { name: "to", required: true })),
      h("label", "As you would say it to them",
        h("textarea", { name: "text", rows: 4, required: true, maxLength: 1000 })),
      tick("by_voice", "Accept their number and voice in place of the PIN"),
      h("small.faint", "A number can be forged, and a voice recorded. Keep the PIN for anything private."),
      h("button.primary", "Save"))));
}
