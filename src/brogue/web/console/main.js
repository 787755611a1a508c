// The frame: navigation, and what is wrong with the server.

import { fill, h, icon } from "./dom.js";
import { PAGES } from "./pages/index.js";
import { get, watch } from "./server.js";

const STATUS_SECONDS = 5;
const links = new Map(PAGES.map((page) => [
  page, h("a", { href: `#/${page.name}` }, icon(page.outline), page.title),
]));
const notices = (messages) =>
  fill(document.getElementById("problems"), messages.map((text) => h("p.notice.warn", text)));
let leaving = new AbortController();

/** An address is #/page, #/page/id or #/page?query. */
async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.split("?");
  const [, name, id] = path.split("/");
  const page = PAGES.find((each) => each.name === name) ?? PAGES[0];
  links.forEach((link, each) => (link.ariaCurrent = each === page ? "page" : null));
  document.title = `${page.title} · brogue`;
  const view = h("div", { id: page.name });
  try {
    await page.render(view, { id, query: Object.fromEntries(new URLSearchParams(query)), signal });
  } catch (error) {
    fill(view, h("p.notice.bad", error.message));
  }
  if (signal.aborted) return;
  fill(document.querySelector("main"), view);
  scrollTo(0, 0);
}

fill(document.querySelector("nav"), [...links.values()]);
addEventListener("hashchange", show);
show();
watch(new AbortController().signal, STATUS_SECONDS, () => get("/v1/status"), (status) => {
  fill(document.getElementById("server"), `v${status.version} · Whisper ${status.model}`);
  notices(status.problems);
}, (error) => notices([error.message]));
