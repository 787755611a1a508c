// One call of the log.

import { action, fill, h, toast } from "../dom.js";
import { caller, clock, delay, plural, transport, when, words } from "../format.js";
import {
  card, chances, conversation, correctionForm, facts, header, outcomeBadge, routeOptions,
} from "../parts.js";
import { get, request } from "../server.js";

const LIVE_REFRESH_MS = 1000;
const AUDIO_TITLES = { message: "Voicemail", call: "The caller's side" };

export async function renderCall(view, id, signal) {
  const path = `/v1/calls/${encodeURIComponent(id)}`;
  const [call, routes] = await Promise.all([get(path), routeOptions()]);
  const again = () => signal.aborted || renderCall(view, id, signal);
  const isLive = call.outcome === "live";
  const likely = (heading, probabilities, tone) =>
    Object.keys(probabilities).length > 0 && card(heading, chances(probabilities, tone));
  const correction = { text: call.request, callId: call.id, chosen: call.corrected_route };
  fill(view,
    header(caller(call), `${when(call.started)} · ${transport(call.transport)} · ${clock(call.seconds)}`,
      h("button", { onclick: () => history.back() }, "Back"),
      call.caller && !isLive && h("button.danger", { onclick: action(() => erase(call)) }, "Erase caller")),
    h("div.split",
      h("div.stack",
        card("Conversation", call.turns.length ? conversation(call.turns) : h("p.faint", "Nothing said.")),
        !isLive && call.audio.map((kind) => card(AUDIO_TITLES[kind],
          h("audio", { controls: true, preload: "metadata", src: `${path}/audio/${kind}` }))),
        !isLive && call.request && correctionForm(routes, correction, again)),
      h("div.stack",
        card("Result", result(call)),
        likely("Route", call.route_probabilities, "good"),
        likely("Accent", call.accent_probabilities, "info"))));
  if (isLive) setTimeout(again, LIVE_REFRESH_MS);
}

const result = (call) => facts([
  ["Outcome", outcomeBadge(call.outcome)],
  ["Detail", call.detail],
  ["Route", call.route && words(call.route)],
  ["Corrected to", call.corrected_route && words(call.corrected_route)],
  ["Target", call.target],
  ["Question", call.asked && "One was asked"],
  ["Reply", call.reply_ms && delay(call.reply_ms)],
  ["Called", call.called],
  ["Heard as", [call.language, call.channel].filter(Boolean).join(", ")],
  ["Recogniser", call.recognizer],
  ["Id", h("code", call.id)],
]);

async function erase(call) {
  if (!confirm(`Erase every call, message, recording and correction of ${call.caller}, and any enrolled voice? This is final.`)) return;
  const erased = await request("POST", "/v1/erasures", { caller: call.caller });
  toast(`Erased ${plural(erased.calls, "call")} and ${plural(erased.corrections, "correction")}.`);
  location.hash = "#/log";
}
