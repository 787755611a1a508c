import { fill, h, toast } from "../dom.js";
import { words } from "../format.js";
import { choice, header } from "../parts.js";
import { get, request } from "../server.js";
import { API, badge, button, field, form, GROUPS, importer, tick } from "./shared.js";

export const name = "contacts";
export const title = "Contacts";
export const outline = "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 20c1-4 4-5.5 8-5.5s7 1.5 8 5.5";

const MOST_SHOWN = 200;
const LANGUAGES = [["", "The usual one"], ["en", "English"], ["fr", "French"]];
const NOBODY = { name: "", group: "friend", numbers: [], aliases: [], calls_owner: "" };
const listed = (text) => text.split(",").map((part) => part.trim()).filter(Boolean);

export async function render(view, { id } = {}) {
  const contacts = await get(`${API}/contacts`);
  const again = () => (location.hash === "#/contacts" ? render(view) : (location.hash = "#/contacts"));
  const group = choice("Group for imported contacts that have none", GROUPS, "friend");
  const list = h("div.list.items");
  const search = h("input", { type: "search", ariaLabel: "Search", placeholder: "Search", oninput: show });

  function show() {
    const wanted = search.value.toLowerCase();
    const found = contacts.filter((each) =>
      [each.name, ...each.aliases, ...each.numbers].join(" ").toLowerCase().includes(wanted));
    fill(list, found.slice(0, MOST_SHOWN).map(row),
      found.length > MOST_SHOWN && h("p.faint", `And ${found.length - MOST_SHOWN} more: search for them.`));
  }

  show();
  fill(view,
    header(title, "Each group has its own greeting and mailbox.", group,
      importer("Import vCard or CSV", ".vcf,.vcard,.csv,.tsv,.txt", "contacts", again, () => ({ group: group.value }))),
    h(`div.split${id ? ".editing" : ""}`,
      h("div.stack", search, h("div.card.flush", list)),
      editor(contacts.find((each) => String(each.id) === id) ?? NOBODY, again)));
}

const row = (contact) => h("a", { href: `#/contacts/${contact.id}` },
  h("div.row", h("b", contact.name), h("small.faint.grow", contact.numbers.join(", ")),
    contact.priority && badge("bad", "Priority"), contact.has_pin && badge("good", "PIN"),
    contact.is_enrolled && badge("info", "Voice"), badge("quiet", words(contact.group))));

function editor(contact, done) {
  const isOwner = contact.group === "owner";
  const path = `${API}/contacts/${contact.id}`;
  const remove = (what) => async () => (await request("DELETE", what), done());

  async function save({ pin, numbers, aliases, priority, language, ...rest }) {
    const details = {
      ...contact, ...rest, numbers: listed(numbers), aliases: listed(aliases),
      priority: Boolean(priority), language: language || null,
    };
    // From here on it exists, so that a refused PIN can be retried without adding it twice.
    contact = await (contact.id
      ? request("PUT", `${API}/contacts/${contact.id}`, details)
      : request("POST", `${API}/contacts`, details));
    if (pin) await request("PUT", `${API}/contacts/${contact.id}/pin`, { pin });
    toast("Saved.");
    await done();
  }

  return form(save,
    h("h2", contact.id ? contact.name : "Add a contact"),
    !isOwner && field("Name", { name: "name", value: contact.name, required: true, maxLength: 100 }),
    !isOwner && h("label", "Group", choice("Group", GROUPS, contact.group, { name: "group" })),
    field("Numbers, with commas", { name: "numbers", value: contact.numbers.join(", ") }),
    field("Other names", { name: "aliases", value: contact.aliases.join(", "), placeholder: isOwner ? "" : "son, Johnny" }),
    !isOwner && field("You are their", { name: "calls_owner", value: contact.calls_owner, placeholder: "father" }),
    h("label", "Language", choice("Language", LANGUAGES, contact.language ?? "", { name: "language" })),
    field(contact.has_pin ? "A new PIN, which also lifts any lock" : "PIN, for notes and appointments", {
      name: "pin", type: "password", inputMode: "numeric", pattern: "[0-9]{4,12}", autocomplete: "new-password",
      placeholder: "4 to 12 digits",
    }),
    !isOwner && tick("priority", "Their messages are urgent", contact.priority),
    h("div.row", h("button.primary", "Save"),
      contact.has_pin && button("Remove PIN", remove(`${path}/pin`), `Take away the PIN of ${contact.name}?`),
      contact.id > 0 && button("Delete", remove(path), `Delete ${contact.name}, with their voice and notes?`)));
}
