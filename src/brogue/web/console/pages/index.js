// In the order of the navigation. A page exports name, title, outline (its icon) and render.

import { get } from "../server.js";
import * as api from "./api.js";
import * as live from "./live.js";
import * as log from "./log.js";
import * as overview from "./overview.js";
import * as phone from "./phone.js";
import * as routes from "./routes.js";
import * as trial from "./trial.js";

const { owner } = await get("/v1/status").catch(() => ({}));

export const PAGES = owner
  ? [...(await import("../assistant/pages.js")).PAGES, phone, live, log, api]
  : [overview, phone, trial, live, log, routes, api];
