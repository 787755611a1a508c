// The console uses the same HTTP API as any other client.

export function address(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return given.size ? `${path}?${given}` : path;
}

export async function request(method, path, body) {
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(path, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "content-type": "application/json" } : {},
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.status === 401) location.reload();
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const message = reply?.error?.message ?? `${response.statusText} (${response.status}).`;
  throw new Error(message[0].toUpperCase() + message.slice(1));
}

export const get = (path, query) => request("GET", address(path, query));

/** Shows what `load` gives now, and again whenever it changes, until the page is left. */
export async function watch(signal, seconds, load, show, failed = () => {}) {
  let shown;
  const round = async () => {
    const data = await load();
    const fresh = JSON.stringify(data);
    if (fresh !== shown && !signal.aborted) show(data);
    shown = fresh;
  };
  const repeat = async () => {
    if (signal.aborted) return;
    if (!document.hidden) await round().catch((error) => ((shown = null), failed(error)));
    setTimeout(repeat, seconds * 1000);
  };
  await round().finally(() => setTimeout(repeat, seconds * 1000));
}
