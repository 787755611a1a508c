import { action, fill, h, toast } from "../dom.js";
import { caller, delay, NONE, transport, when, words } from "../format.js";
import { choice, empty, header, outcomeBadge, OUTCOME_TONES, routeOptions } from "../parts.js";
import { address, get } from "../server.js";
import { renderCall } from "./logged_call.js";

export const name = "log";
export const title = "Call log";
export const outline = "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5";

const PAGE = 50;
const TYPING_MS = 200; // A search waits for this pause in typing.

export async function render(view, { id, query, signal }) {
  if (id) return renderCall(view, id, signal);
  const [routes, status] = await Promise.all([routeOptions(), get("/v1/status")]);
  const list = h("div.list.calls");
  const nothing = empty(outline, "No calls found", "Try other words, or clear the filters.");
  const more = h("button", { onclick: action(() => load(last)) }, "Show older calls");
  const exports = { csv: h("a.button", "Export CSV"), jsonl: h("a.button", "JSON Lines") };
  let last, typing, latest = 0;

  async function load(before) {
    const turn = ++latest;
    const calls = await get("/v1/calls", { ...query, before, limit: PAGE });
    if (turn !== latest || signal.aborted) return;
    if (!before) fill(list, calls.length > 0 && heads());
    list.append(...calls.map(row));
    last = calls.at(-1)?.id;
    more.hidden = calls.length < PAGE;
    nothing.hidden = list.children.length > 0;
    for (const [format, link] of Object.entries(exports)) {
      link.href = address("/v1/calls/export", { ...query, format });
    }
    history.replaceState(null, "", address("#/log", query));
  }

  function filter(changes) {
    Object.assign(query, changes);
    clearTimeout(typing);
    typing = setTimeout(() => load().catch((error) => toast(error.message)), TYPING_MS);
  }

  const pick = (field, any, options) => choice(words(field), [["", any], ...options], query[field], {
    name: field, onchange: ({ target }) => filter({ [field]: target.value }),
  });
  const search = h("input.grow", {
    type: "search", value: query.q ?? "", maxLength: 200, ariaLabel: "Search",
    placeholder: "Search words or numbers", oninput: () => filter({ q: search.value }),
  });
  const day = h("input", {
    type: "date", ariaLabel: "Day", onchange: () => (period.remove(), filter(wholeDay(day.value))),
  });
  const period = h("button", {
    hidden: !query.since, title: "Clear this filter",
    onclick: () => (period.remove(), filter(wholeDay(""))),
  }, `From ${when(query.since)}${query.until ? ` to ${when(query.until)}` : ""} ×`);
  fill(view,
    header(title, `Calls are kept for ${status.call_days} days.`, exports.csv, exports.jsonl),
    h("div.row.filters", search,
      pick("outcome", "Any outcome", Object.keys(OUTCOME_TONES).map((key) => [key, words(key)])),
      pick("route", "Any route", routes), day, period),
    h("div.card.flush", list, nothing),
    more);
  await load();
}

function wholeDay(date) {
  const at = (hour) => date && new Date(`${date}T${hour}:00`).toISOString();
  return { since: at("00"), until: at("24") };
}

const heads = () =>
  h("div.heads", ["Caller", "Said", "Route", "Outcome", "Reply"].map((text) => h("span", text)));

function row(call) {
  const route = call.corrected_route ?? call.route;
  const said = call.request || call.turns.find((turn) => turn.kind === "message")?.text;
  return h("a", { href: `#/log/${call.id}` },
    h("span", h("b", caller(call)), h("small", `${when(call.started)} · ${transport(call.transport)}`)),
    said ? h("span", said) : h("span.faint", "Nothing said"),
    h("span", route ? words(route) : NONE,
      route !== call.route && h("small", `was ${words(call.route ?? "unrouted").toLowerCase()}`)),
    h("span", outcomeBadge(call.outcome)),
    h("span.faint", delay(call.reply_ms)));
}
