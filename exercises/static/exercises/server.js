// Posts the pad's actions. Whatever goes wrong becomes a Trouble, whose message a student can read.

export class Trouble extends Error {
  constructor(message, isPassing) {
    super(message);
    this.isPassing = isPassing;
  }
}

export async function post(pad, action, fields, options = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  // From the cookie, which stays right if the student signs in again in another tab.
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
  let response, text;
  try {
    response = await fetch(`${pad.dataset.url}${action}/`, { method: "POST", body, headers, ...options });
    text = await response.text();
  } catch {
    throw new Trouble(pad.dataset.offline, true);
  }
  if (response.redirected || response.status === 403) throw new Trouble(pad.dataset.signedOut, true);
  if (response.ok) return text;
  const isRefusal = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw isRefusal ? new Trouble(text, false) : new Trouble(pad.dataset.offline, true);
}

// Said here, so that the student need not wait for a large upload to be refused.
export function checkSize(pad, bytes, isNotebook = false) {
  const { maxSource, maxNotebook, sourceTooLarge, notebookTooLarge } = pad.dataset;
  if (bytes > Number(isNotebook ? maxNotebook : maxSource)) {
    throw new Trouble(isNotebook ? notebookTooLarge : sourceTooLarge, false);
  }
}
