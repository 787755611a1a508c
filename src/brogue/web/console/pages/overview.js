import { fill, h } from "../dom.js";
import { count, DAY, delay, NONE, percent, plural, TIME, when, words } from "../format.js";
import { barChart, card, choice, empty, header, meters, OUTCOME_TONES } from "../parts.js";
import { address, get, watch } from "../server.js";

export const name = "overview";
export const title = "Overview";
export const outline = "M5 20v-7M12 20V4M19 20V9";

const PERIODS = [["1", "Last 24 hours"], ["7", "Last 7 days"], ["30", "Last 30 days"]];
const REFRESH_SECONDS = 10;
const MOST_ROUTES = 8;

export async function render(view, { query: { days = "1" }, signal }) {
  const body = h("div.stack");
  const onchange = ({ target }) => (location.hash = address("#/overview", { days: target.value }));
  fill(view,
    header(title, "How calls ended, and how long callers waited.",
      choice("Period", PERIODS, days, { onchange })),
    body);
  const load = () => get("/v1/statistics", { since: start(Number(days)).toISOString() });
  await watch(signal, REFRESH_SECONDS, load, (statistics) => fill(body, report(statistics)));
}

/** On the hour or at midnight, so that the chart's bars are whole hours or days. */
function start(days) {
  const moment = new Date();
  moment.setHours(days === 1 ? moment.getHours() - 23 : -24 * (days - 1), 0, 0, 0);
  return moment;
}

function report(statistics) {
  const { outcomes, reply, since } = statistics;
  const total = (measure) => outcomes.reduce((sum, group) => sum + group[measure], 0);
  const calls = total("calls");
  if (!calls) {
    return h("div.card", empty(outline, "No calls in this period",
      h("a", { href: "#/phone" }, "Call from this browser"), " to see it here."));
  }
  const routes = statistics.routes.filter((group) => group.name).slice(0, MOST_ROUTES);
  const counted = (groups, filter, tones = {}) => meters(groups.map((group) => ({
    label: words(group.name),
    share: group.calls / groups[0].calls,
    figure: count(group.calls),
    tone: tones[group.name],
    href: address("#/log", { [filter]: group.name, since }),
  })));
  return [
    h("div.figures",
      figure("Calls", count(calls), `${plural(total("asked"), "caller")} got a question`),
      figure("Routed at once", percent(total("direct"), calls), "transferred with no question"),
      figure("Corrected", percent(total("corrected"), calls), plural(total("corrected"), "call")),
      figure("Median reply", delay(reply.median_ms), `95% within ${delay(reply.p95_ms)}`)),
    h("div.columns", timeline(statistics), delays(reply)),
    h("div.columns.three",
      card("Outcomes", counted(outcomes, "outcome", OUTCOME_TONES)),
      card("Busiest routes", routes.length ? counted(routes, "route") : h("p.faint", NONE)),
      card("Routed at once, by accent", meters(statistics.accents.map((group) => ({
        label: words(group.name ?? "unsure or silent"),
        share: group.direct / group.calls,
        figure: `${count(group.direct)} of ${count(group.calls)}`,
        tone: group.name ? "info" : "quiet",
      }))))),
  ];
}

const figure = (label, value, note) =>
  h("div.card", h("span.faint", label), h("b", value), h("small", note));

function timeline({ timeline: bars, since, step_seconds: step }) {
  const hourly = step === 3600;
  const label = (at) => when(Date.parse(since) + at * step * 1000, hourly ? TIME : DAY);
  const axis = [0, Math.floor(bars.length / 2), bars.length - 1].map(label);
  return card(hourly ? "Calls by hour" : "Calls by day", barChart(bars, label, axis, "good"));
}

function delays({ bars, bar_ms: width }) {
  const end = (width * bars.length) / 1000;
  const label = (at) => `From ${delay(at * width)}`;
  return card("From the end of speech to the reply",
    barChart(bars, label, ["0", `${end / 2} s`, `${end} s +`], "info"));
}
