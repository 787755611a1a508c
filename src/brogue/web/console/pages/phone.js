import { action, fill, h, icon } from "../dom.js";
import { words } from "../format.js";
import { dial } from "../line.js";
import { card, chances, empty, facts, header, outcomeBadge, turnItem } from "../parts.js";
import { get } from "../server.js";

export const name = "phone";
export const title = "Phone";
export const outline =
  "M5 4h3.5l1.7 4.5-2.2 1.6a12 12 0 0 0 5.9 5.9l1.6-2.2L20 15.5V19a1.5 1.5 0 0 1-1.6 1.5A16 16 0 0 1 3.5 5.6 1.5 1.5 0 0 1 5 4z";

export async function render(view, { signal }) {
  const { owner } = await get("/v1/status");
  let line;
  const caller = h("input", { type: "tel", placeholder: "+44 20 7946 0018", maxLength: 60 });
  const state = h("b", { role: "status" });
  const button = h("button.dial.primary", icon(outline));
  const keys = [..."123456789*0#"].map((key) => h("button", { onclick: () => line.press(key) }, key));
  const talk = h("ol.talk", { ariaLive: "polite" });
  const advice = empty(outline, "Say why you are calling", owner
    ? `Try: “Can I speak to ${owner}?” As the owner, press * and key your PIN.`
    : "Try: “I was charged twice this month.”");
  const ending = h("div.stack");

  function showState(text) {
    fill(state, text);
    button.ariaLabel = line ? "Hang up" : "Call";
    button.classList.toggle("bad", Boolean(line));
    button.classList.toggle("good", !line);
    button.style.setProperty("--level", 0);
    keys.forEach((key) => (key.disabled = !line));
  }

  button.onclick = action(async () => {
    if (line) return line.hangUp();
    line = await dial(caller.value, {
      level: (level) => button.style.setProperty("--level", Math.sqrt(level)),
      turn(turn) {
        advice.hidden = true;
        talk.append(turnItem(turn));
      },
      end(result) {
        line = null;
        showState(talk.children.length || result ? "Call ended" : "The call did not connect");
        fill(ending, result && summary(result));
      },
    });
    if (signal.aborted) line.hangUp();
    fill(talk);
    fill(ending);
    showState("On the line");
  });
  signal.addEventListener("abort", () => line?.hangUp());
  showState("Press to call");
  fill(view,
    header(title, "Call as a caller would. Transfers are shown, not made."),
    h("div.split.narrow-first",
      h("section.card.handset", button, state, h("div.keypad", keys),
        h("label", "Pretend caller ID", caller)),
      card("Conversation", advice, talk, ending)));
}

function summary({ call, outcome, detail, route, target, verdict, accent }) {
  return h("div.card.result",
    h("div.row", h("span.answer.grow", route ? words(route) : outcome === "assisted" ? "" : "No route"), outcomeBadge(outcome)),
    (target || detail) && facts([["Would dial", target], ["Detail", detail]]),
    (verdict || accent) && h("div.columns",
      verdict && h("div.stack", h("h2", "Route"), chances(verdict.probabilities)),
      accent && h("div.stack", h("h2", "Accent"), chances(accent.probabilities, "info"))),
    call && h("a", { href: `#/log/${call}` }, "Open in the log, or correct the route"));
}
