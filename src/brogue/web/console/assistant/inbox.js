import { fill, h, toast } from "../dom.js";
import { when, words } from "../format.js";
import { choice, empty, header } from "../parts.js";
import { address, get, request, watch } from "../server.js";
import { API, badge, button, GROUPS, tick } from "./shared.js";

export const name = "inbox";
export const title = "Inbox";
export const outline = "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5";

const PAGE = 50;
const TYPING_MS = 250; // A search waits for this pause in typing.
const NEW_MESSAGE_SECONDS = 3;
const PROOFS = { pin: "by PIN", number: "by caller ID", voice: "by voice" };

export async function render(view, { query, signal }) {
  const list = h("div.list.items");
  const understood = h("p.faint", { role: "status" });
  const nothing = empty(outline, "No messages", "Call from the Phone page and leave one, or change the search.");
  const more = button("Show older messages", () => load(last));
  let last, typing, latest = 0;

  async function load(before) {
    const turn = ++latest;
    const found = await get(`${API}/messages`, { ...query, before, limit: PAGE });
    if (turn !== latest || signal.aborted) return;
    if (!before) fill(list);
    list.append(...found.messages.map(row));
    last = found.messages.at(-1)?.received;
    more.hidden = found.messages.length < PAGE;
    nothing.hidden = list.children.length > 0 || Boolean(found.question);
    fill(understood, found.question ?? (found.understood.length > 0 && `Showing: ${found.understood.join(" · ")}`));
    history.replaceState(null, "", address("#/inbox", query));
  }

  function filter(changes) {
    Object.assign(query, changes);
    clearTimeout(typing);
    typing = setTimeout(() => load().catch((error) => toast(error.message)), TYPING_MS);
  }

  function row(message) {
    const path = `${API}/messages/${message.id}`;
    const change = (method, end = "") => async () => (await request(method, path + end), load());
    const fresh = !message.heard && badge("info", "New");
    const onended = () => request("POST", `${path}/heard`).then(() => fresh && fresh.remove());
    return h("div",
      h("div.row",
        h("b", message.name ?? (message.caller || "Unknown caller")),
        message.urgent && badge("bad", "Urgent"), fresh,
        h("small.faint.grow", [when(message.received), words(message.mailbox), PROOFS[message.proof]]
          .filter(Boolean).join(" · ")),
        message.urgent && button("Acknowledge", change("POST", "/acknowledge")),
        button("Delete", change("DELETE"), "Delete this message and its recording for good?")),
      h("p.said", { lang: message.language }, message.transcript),
      message.has_audio && h("audio", { controls: true, preload: "none", src: `${path}/audio`, onended }));
  }

  const search = h("input.grow", {
    type: "search", value: query.q ?? "", maxLength: 200, ariaLabel: "Search",
    placeholder: "Did John leave any messages on Tuesday?", oninput: () => filter({ q: search.value }),
  });
  const urgent = tick("urgent", "Urgent only", Boolean(query.urgent));
  urgent.onchange = ({ target }) => filter({ urgent: target.checked });
  fill(view,
    header(title, "Ask by caller, day or topic. Messages stay until you delete them."),
    h("div.row.filters", search,
      choice("Mailbox", [["", "All mailboxes"], ...GROUPS, ["unknown", "Unknown"]], query.mailbox, {
        onchange: ({ target }) => filter({ mailbox: target.value }),
      }), urgent),
    understood, h("div.card.flush", list, nothing), more);
  await load();
  let newest;
  // Showing a new message would cut off one that is playing, so it waits.
  const look = async () => {
    const { messages: [message] } = await get(`${API}/messages`, { limit: 1 });
    const isPlaying = [...list.querySelectorAll("audio")].some((audio) => !audio.paused);
    return isPlaying ? newest : message?.id ?? null;
  };
  await watch(signal, NEW_MESSAGE_SECONDS, look, (id) => {
    if (newest !== undefined) filter({});
    newest = id;
  });
}
