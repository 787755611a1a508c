import { action, fill, h } from "../dom.js";
import { NONE, plural, when, words } from "../format.js";
import { card, empty, header } from "../parts.js";
import { get, request } from "../server.js";

export const name = "routes";
export const title = "Routes";
export const outline = "M3 12h5c5 0 3-6 8-6h5M8 12c5 0 3 6 8 6h5M18 3l3 3-3 3M18 15l3 3-3 3";

export async function render(view) {
  const [{ file, routes }, corrections] = await Promise.all([get("/v1/routes"), get("/v1/corrections")]);
  const labels = new Set(routes.map((route) => route.label));

  function correction({ id, text, route, created, call_id: call }) {
    const undo = action(async () => {
      await request("DELETE", `/v1/corrections/${id}`);
      await render(view);
    });
    return h("div",
      h("div", h("p", text), h("small.faint",
        labels.has(route) ? h("span.badge.good", words(route)) : h("span.badge.warn", `${route} is gone`),
        " ", call ? h("a", { href: `#/log/${call}` }, when(created)) : when(created))),
      h("button", { onclick: undo }, "Undo"));
  }

  fill(view,
    header(title, ["Edits to ", h("code", { title: file }, file.split("/").at(-1)), " apply while the server runs."]),
    h("div.split",
      h("div.card.flush", h("div.list.destinations", routes.map(destination))),
      card("Corrections", corrections.length
        ? h("div.list.corrections", corrections.reverse().map(correction))
        : empty(outline, "None yet", "Correct a call in the log, and it becomes an example."))));
}

function destination({ label, key, transfer, examples, keywords }) {
  // Examples are listed on demand: there may be thousands.
  const ontoggle = () => fill(list,
    keywords.length > 0 && h("li", `Keywords: ${keywords.join(", ")}`),
    examples.map((text) => h("li", text)));
  const list = h("ul");
  return h("details", { ontoggle },
    h("summary",
      h("kbd", { title: "Its key" }, key ?? NONE),
      h("span", h("b", words(label)), h("small", transfer ?? "No transfer target")),
      h("span.faint", plural(examples.length, "example"))),
    list);
}
