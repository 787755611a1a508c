// What several of the assistant's pages need.

import { action, h, toast } from "../dom.js";
import { request } from "../server.js";

export const API = "/v1/assistant";
export const GROUPS = [["family", "Family"], ["friend", "Friend"], ["client", "Client"]];

export const badge = (tone, text) => h(`span.badge.${tone}`, text);
export const tick = (name, text, checked = false) =>
  h("label.tick", h("input", { type: "checkbox", name, checked }), text);
export const field = (label, properties) => h("label", label, h("input", properties));

/** A button that asks first, if there is a `question`. */
export const button = (label, work, question) => h(question ? "button.danger" : "button", {
  type: "button", onclick: action(async () => (!question || confirm(question)) && work()),
}, label);

/** `work` gets the form's fields as an object. */
export const form = (work, ...content) => h("form.card", {
  onsubmit: action(({ target }) => work(Object.fromEntries(new FormData(target)))),
}, content);

/** A button that sends one file to an import endpoint. */
export function importer(label, accept, path, done, fields = () => ({})) {
  const onchange = action(async () => {
    const body = new FormData();
    Object.entries({ ...fields(), file: input.files[0] }).forEach((pair) => body.append(...pair));
    input.value = "";
    const { added, updated } = await request("POST", `${API}/${path}/import`, body);
    toast(`Added ${added}, and updated ${updated}.`);
    await done();
  });
  const input = h("input", { type: "file", accept, onchange, hidden: true });
  return [input, h("button", { type: "button", onclick: () => input.click() }, label)];
}
