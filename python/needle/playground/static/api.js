/** JSON.parse, except that integers too large for a double are kept for JSON.stringify as they were written. */
export function parse(text) {
  return JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value,
  );
}

/** POSTs `body`, or GETs without one. A failure is thrown, with its `status` and any `line`. */
export async function ask(endpoint, body) {
  let response, text;
  try {
    response = await fetch(endpoint, body && { method: "POST", body: JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw new Error("The server does not answer. Is `needle playground` still running?");
  }
  if (response.ok) return parse(text);
  const { error, line } = response.headers.get("content-type") === "application/json" ? parse(text) : { error: text };
  throw Object.assign(new Error(error), { status: response.status, line });
}
