// The assistant's pages, and the reminder of urgent messages that shows on all of them.

import { fill, h } from "../dom.js";
import { plural } from "../format.js";
import { get, watch } from "../server.js";
import * as calendar from "./calendar.js";
import * as contacts from "./contacts.js";
import * as inbox from "./inbox.js";
import * as notes from "./notes.js";
import { API } from "./shared.js";
import * as voices from "./voices.js";

const REMINDER_SECONDS = 3;
const reminder = h("div", { id: "urgent", role: "alert" });
document.head.append(h("link", { rel: "stylesheet", href: "/static/assistant/assistant.css" }));
document.getElementById("problems").after(reminder);
watch(new AbortController().signal, REMINDER_SECONDS,
  async () => (await get(`${API}/messages`, { urgent: true })).messages.map((each) => each.name),
  (names) => fill(reminder, names.length > 0 && h("a.notice.bad", { href: "#/inbox?urgent=true" },
    `${plural(names.length, "urgent message")} to acknowledge, from ${[...new Set(names)].join(", ")}`)),
).catch(() => {});

export const PAGES = [inbox, notes, calendar, contacts, voices];
