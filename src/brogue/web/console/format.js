// Numbers, times and names as people read them.

export const NONE = "–";
export const count = (number) => number.toLocaleString();
export const delay = (ms) => (ms === null ? NONE : `${count(Math.round(ms))} ms`);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const words = (label) => label.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());

/** Never rounds to none or to all. */
export function percent(part, whole = 1) {
  const share = (100 * part) / whole;
  if (share > 0 && share < 1) return "<1%";
  return share > 99 && share < 100 ? ">99%" : `${Math.round(share)}%`;
}

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const DAY = { day: "numeric", month: "short" };
export const TIME = { hour: "numeric", minute: "2-digit" };
export const when = (moment, parts = { ...DAY, ...TIME }) =>
  new Date(moment).toLocaleString([], parts);

const TRANSPORTS = { sip: "SIP", twilio: "Twilio", audiosocket: "Asterisk" };
export const transport = (name) => TRANSPORTS[name] ?? words(name);
export const caller = (call) => call.caller || "Unknown caller";
