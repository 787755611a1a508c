import { fill, h } from "../dom.js";
import { choice, empty, header } from "../parts.js";
import { get, request } from "../server.js";
import { API, badge, button, field, form, importer } from "./shared.js";

export const name = "calendar";
export const title = "Calendar";
export const outline = "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4";

const DAYS = 14;
const DAY_MS = 86_400_000;
const PATH = `${API}/appointments`;

export async function render(view, { query }) {
  const [{ timezone: timeZone, first, appointments }, [, ...contacts]] = await Promise.all([
    get(PATH, { first: query.first, days: DAYS }), get(`${API}/contacts`),
  ]);
  const again = () => render(view, { query });
  const post = async (path, body) => (await request("POST", PATH + path, body), again());
  const shown = (moment, parts) => new Date(moment).toLocaleString([], { timeZone, ...parts });
  const clock = (moment) => shown(moment, { hour: "numeric", minute: "2-digit" });
  const dayOf = ({ start }) => shown(start, { weekday: "long", day: "numeric", month: "long" });
  const turn = (label, days) => h("a.button", {
    href: `#/calendar?first=${new Date(Date.parse(first) + days * DAY_MS).toISOString().slice(0, 10)}`,
  }, label);

  function row(each) {
    const which = { uid: each.uid, start: each.start };
    const to = h("input", { type: "datetime-local", ariaLabel: "Move to" });
    const whom = contacts.find((contact) => contact.id === each.contact_id);
    return h("details",
      h("summary.row",
        h("span.time", each.all_day ? "All day" : `${clock(each.start)} – ${clock(each.end)}`),
        h("b", each.title || "Appointment"), whom && badge("info", whom.name),
        !each.busy && badge("quiet", "Free"), h("small.faint.grow", each.place)),
      each.note && h("p.said", each.note),
      h("div.row", to, button("Move", () => (to.value ? post("/move", { ...which, to: to.value }) : to.focus())),
        button("Cancel", () => post("/cancel", which), "Cancel this appointment?"),
        button("Cancel series", () => post("/cancel?series=true", which), "Cancel it, and every repeat of it?")));
  }

  fill(view,
    header(title, `Two weeks from ${first}, in ${timeZone}.`, turn("Earlier", -DAYS), turn("Later", DAYS),
      importer("Import", ".ics", "calendar", again), h("a.button", { href: `${API}/calendar.ics` }, "Export")),
    h("div.split",
      h("div.card.flush", appointments.length
        ? h("div.list.items", [...Map.groupBy(appointments, dayOf)].map(([day, own]) => [h("div.heads", day), own.map(row)]))
        : empty(outline, "Nothing booked", "Import an iCalendar file, or book here or by phone.")),
      form(({ contact_id: id, ...booking }) => post("", { ...booking, contact_id: Number(id) || null }),
        h("h2", "Book"),
        field("Title", { name: "title", required: true, maxLength: 200 }),
        field("Start", { name: "start", type: "datetime-local", required: true }),
        field("Minutes", { name: "minutes", type: "number", value: 30, min: 1, required: true }),
        h("label", "With (who may then move or cancel it)",
          choice("With", [["", "Nobody"], ...contacts.map((each) => [each.id, each.name])], "", { name: "contact_id" })),
        field("Place", { name: "place", maxLength: 200 }),
        field("Note", { name: "note", maxLength: 1000 }),
        h("button.primary", "Book"))));
}
