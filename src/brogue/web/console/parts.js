// The pieces that several pages share.

import { action, h, icon, toast } from "./dom.js";
import { clock, count, delay, percent, words } from "./format.js";
import { get, request } from "./server.js";

export const OUTCOME_TONES = {
  transferred: "good", fallback: "info", voicemail: "info", closed: "quiet", unresolved: "warn",
  abandoned: "quiet", busy: "warn", timeout: "warn", error: "bad", interrupted: "bad", live: "info",
  assisted: "good",
};
const LIKELIEST = 4;

export const header = (title, summary, ...tools) =>
  h("header", h("div", h("h1", title), h("p.faint", summary)), tools);

export const card = (title, ...content) => h("section.card", h("h2", title), content);

export const empty = (outline, title, ...advice) =>
  h("div.empty", icon(outline), h("b", title), h("p", advice));

export const outcomeBadge = (name) =>
  h(`span.badge.${OUTCOME_TONES[name] ?? "quiet"}${name === "live" ? ".live" : ""}`, words(name));

export const facts = (pairs) =>
  h("dl.facts", pairs.filter(([, value]) => value).map(([k, v]) => [h("dt", k), h("dd", v)]));

/** `options` are [value, label] pairs. */
export function choice(label, options, chosen, properties = {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { ariaLabel: label, ...properties }, items);
}

/** Rows of {label, share, figure, tone, href}. */
export function meters(rows) {
  return h("div.meters", rows.map(({ label, share, figure, tone = "good", href }) => [
    href ? h("a", { href }, label) : h("span", label),
    h(`div.meter.${tone}`, h("i", { style: { width: `${100 * share}%` } })),
    h("span", figure),
  ]));
}

export function chances(probabilities, tone = "good") {
  return meters(Object.entries(probabilities)
    .sort((a, b) => b[1] - a[1])
    .slice(0, LIKELIEST)
    .map(([label, share]) => ({ label: words(label), share, figure: percent(share), tone })));
}

export function barChart(values, name, axis, tone) {
  const top = 2 * Math.ceil(Math.max(1, ...values) / 2);
  const titles = values.map((value, at) => `${name(at)}: ${count(value)}`);
  const bars = values.map((value, at) =>
    h("i", { title: titles[at], style: { height: `${(100 * value) / top}%` } }));
  return h(`div.chart.${tone}`, { role: "img", ariaLabel: titles.join(", ") },
    h("div.scale", [top, top / 2, 0].map((mark) => h("span", count(mark)))),
    h("div.bars", bars),
    h("div.axis", axis.map((mark) => h("span", mark))));
}

export function turnItem({ kind, text, at, reply_ms: reply }) {
  const who = { prompt: "brogue", message: "Voicemail", key: "Keypad" }[kind] ?? "Caller";
  const note = `${who} · ${clock(at)}${reply === null ? "" : ` · replied in ${delay(reply)}`}`;
  return h(`li.${kind}`, h("p", text || "…"), h("small", note));
}

export const conversation = (turns) => h("ol.talk", turns.map(turnItem));

export async function routeOptions() {
  return (await get("/v1/routes")).routes.map(({ label }) => [label, words(label)]);
}

/** Makes `text` an example of the route that the user picks. */
export function correctionForm(routes, { text, callId, chosen }, done) {
  const wording = h("textarea", { value: text, rows: 2, required: true, name: "text" });
  const route = choice("The right route", [["", "The right route…"], ...routes], chosen, {
    required: true, name: "route", className: "grow",
  });
  const onsubmit = action(async () => {
    const correction = { text: wording.value, route: route.value, call_id: callId };
    const { applied } = await request("POST", "/v1/corrections", correction);
    toast(applied ? "Learnt. New calls use this already." : "Saved. Training is still going on.");
    await done();
  });
  return h("form.card.correction", { onsubmit },
    h("h2", "Wrong route?"),
    h("label", "These words become an example. Take out names and other details.", wording),
    h("div.row", route, h("button.primary", "Correct")));
}
