import { action, fill, h } from "../dom.js";
import { words } from "../format.js";
import { card, chances, correctionForm, empty, header, routeOptions } from "../parts.js";
import { get, request } from "../server.js";

export const name = "try";
export const title = "Try it";
export const outline = "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3";

export async function render(view) {
  const [routes, { upload_megabytes: limit }] = await Promise.all([routeOptions(), get("/v1/status")]);
  const answer = h("div.stack", { ariaLive: "polite" });
  let latest = 0;

  async function ask(source, send) {
    const turn = ++latest;
    fill(answer, h("div.card", h("p.faint", "Listening…")));
    const shown = await send().then(
      (result) => report(source, result, routes, () => ask(source, send)),
      (error) => h("p.notice.bad", `${source}: ${error.message}`));
    if (turn === latest) fill(answer, shown);
  }

  function hear([file]) {
    if (!file) return;
    const form = new FormData();
    form.append("file", file);
    picker.value = "";
    ask(file.name, async () => {
      if (file.size > limit * 1e6) throw new Error(`The file is over ${limit} MB.`);
      return request("POST", "/v1/route", form);
    });
  }

  // The input covers the whole area, so the browser itself takes what is dropped there.
  const picker = h("input", {
    type: "file",
    onchange: () => hear(picker.files),
    ondragenter: () => drop.classList.add("over"),
    ondragleave: () => drop.classList.remove("over"),
    ondrop: () => drop.classList.remove("over"),
  });
  const drop = h("label.drop", picker,
    empty(outline, "Drop a file here, or choose one", `WAV, MP3, M4A, Ogg and more, up to ${limit}\u00a0MB`));
  const typed = h("textarea", {
    rows: 3, required: true, ariaLabel: "A request", placeholder: "My parcel still hasn't arrived",
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      typed.form.requestSubmit();
    },
  });
  const onsubmit = action(() => {
    const text = typed.value;
    return ask("Typed request", () => request("POST", "/v1/route/text", { text }));
  });
  fill(view,
    header(title, "See where a request would go. Nothing is kept unless you correct it."),
    h("div.columns",
      card("A recording", drop),
      h("form.card.typed", { onsubmit }, h("h2", "Typed words"), typed, h("button.primary", "Route"))),
    answer);
}

function report(source, { text, route, accent, emotion, seconds, channel }, routes, again) {
  if (!route) return h("p.notice.warn", `${source}: there is no speech in this recording.`);
  const verdict = (heading, { label, probabilities }, tone) =>
    card(heading, h("p.answer", words(label ?? "unsure")), chances(probabilities, label ? tone : "quiet"));
  return [
    card(seconds ? `${source} · ${seconds} s · ${channel}` : source, h("p.said", text)),
    h("div.columns.three",
      verdict("Route", route, "good"),
      accent && verdict("Accent", accent, "info"),
      emotion && verdict("Emotion", emotion, "warn"),
      correctionForm(routes, { text }, again)),
  ];
}
