// Posts a form's data. Whatever goes wrong becomes a Trouble, whose message a student can read.

export class Trouble extends Error {
  constructor(message, isPassing, status) {
    super(message);
    this.isPassing = isPassing;
    this.status = status;
  }
}

export async function postTo(address, body, { offline, signedOut }, options = {}) {
  // From the cookie, which stays right if the student signs in again in another tab.
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
  let response, text;
  try {
    response = await fetch(address, { method: "POST", body, headers, ...options });
    text = await response.text();
  } catch {
    throw new Trouble(offline, true);
  }
  if (response.redirected || response.status === 403) throw new Trouble(signedOut, true);
  if (response.ok) return text;
  const isRefusal = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw isRefusal ? new Trouble(text, false, response.status) : new Trouble(offline, true);
}
