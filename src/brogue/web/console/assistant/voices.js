import { action, fill, h, toast } from "../dom.js";
import { when } from "../format.js";
import { choice, empty, header } from "../parts.js";
import { get, request } from "../server.js";
import { API, badge, button, form, tick } from "./shared.js";

export const name = "voices";
export const title = "Voices";
export const outline = "M12 15a3 3 0 0 0 3-3V6a3 3 0 0 0-6 0v6a3 3 0 0 0 3 3zM6 11a6 6 0 0 0 12 0M12 18v3";

const SENTENCES = [
  "I agree that this assistant may remember my voice.",
  "Yesterday evening we walked along the river and watched the boats go by.",
  "Could you move my appointment from Thursday morning to half past three on Friday?",
  "My neighbour grows tomatoes, beans and huge yellow sunflowers in her garden.",
  "Please ring me back when you have a quiet moment, because I have good news.",
];

export async function render(view, { signal } = {}) {
  const [voices, contacts] = await Promise.all([get(`${API}/voices`), get(`${API}/contacts`)]);
  const names = new Map(contacts.map((contact) => [contact.id, contact.name]));
  const files = h("input", { type: "file", accept: "audio/*", multiple: true });
  const record = h("button", { type: "button", onclick: action(toggle) }, "Record");
  let recorder, recorded;

  async function toggle() {
    if (recorder?.state === "recording") return stop();
    if (!navigator.mediaDevices) throw new Error("Browsers give the microphone only to HTTPS pages and localhost.");
    recorder = new MediaRecorder(await navigator.mediaDevices.getUserMedia({ audio: true }));
    recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    recorder.start();
    fill(record, "Stop");
  }

  function stop() {
    if (recorder?.state !== "recording") return;
    recorder.stop();
    recorder.stream.getTracks().forEach((track) => track.stop());
    fill(record, "Record again");
  }

  async function enrol({ who }) {
    stop();
    const body = new FormData();
    const audio = [...files.files, await recorded].filter(Boolean);
    if (!audio.length) throw new Error("Record the sentences, or choose a recording.");
    audio.forEach((each) => body.append("files", each));
    body.append("consent", "true");
    await request("PUT", `${API}/contacts/${who}/voice`, body);
    toast("Enrolled. The recording itself was not kept.");
    await render(view, { signal });
  }

  const erase = (id) => async () => {
    stop();
    await request("DELETE", `${API}/contacts/${id}/voice`);
    await render(view, { signal });
  };
  const row = ({ contact_id: id, consented, has_profile: adapted }) => h("div", h("div.row",
    h("b", names.get(id)), adapted && badge("good", "Speaker profile"),
    h("small.faint.grow", `Consented ${when(consented)}`),
    button("Erase", erase(id), `Erase the voice of ${names.get(id)}?`)));

  const consent = tick("consent", "This person has agreed to have their voice remembered");
  consent.control.required = true;
  signal?.addEventListener("abort", stop);
  fill(view,
    header(title, "An enrolled caller is recognised by voice, and heard with their own profile."),
    h("div.split",
      h("div.card.flush", voices.length
        ? h("div.list.items", voices.map(row))
        : empty(outline, "Nobody is enrolled", "A voice is only a hint: private things still need a PIN.")),
      form(enrol,
        h("h2", "Enrol a voice"),
        h("label", "Whose", choice("Whose", [["", "Choose…"], ...names], "", { name: "who", required: true })),
        h("div.stack.script", h("small.faint", "They read this aloud:"), SENTENCES.map((text) => h("p", text))),
        record, h("label", "Or choose recordings", files), consent, h("button.primary", "Enrol"))));
}
