import { fill, h } from "../dom.js";
import { caller, clock, plural, transport, words } from "../format.js";
import { conversation, empty, header, outcomeBadge } from "../parts.js";
import { get, watch } from "../server.js";

export const name = "live";
export const title = "Live";
export const outline = "M3 12h4l2.5-7 5 14 2.5-7h4";

const REFRESH_SECONDS = 0.7;
const MOST_CALLS = 200;
const LAST_TURNS = 4;

export async function render(view, { signal }) {
  const load = () => get("/v1/calls", { outcome: "live", limit: MOST_CALLS });
  const tick = () => view.querySelectorAll("time").forEach((time) =>
    fill(time, clock((Date.now() - Date.parse(time.dateTime)) / 1000)));
  await watch(signal, REFRESH_SECONDS, load, (calls) => {
    fill(view,
      header("Live calls", `${plural(calls.length, "call")} in progress.`),
      calls.length
        ? h("div.columns.tiles", calls.reverse().map(tile))
        : h("div.card", empty(outline, "Nobody is on the line", "Calls appear here as they ring.")));
    tick();
  });
  const ticking = setInterval(() => (signal.aborted ? clearInterval(ticking) : tick()), 1000);
}

function tile(call) {
  const known = [transport(call.transport), call.accent && `${words(call.accent)} accent`];
  return h("section.card",
    h("div.row",
      h("h2", h("a", { href: `#/log/${call.id}` }, caller(call))),
      h("time.faint", { dateTime: call.started }),
      outcomeBadge(call.outcome)),
    h("p.faint", [...known, call.route && `to ${words(call.route)}`].filter(Boolean).join(" · ")),
    conversation(call.turns.slice(-LAST_TURNS)));
}
