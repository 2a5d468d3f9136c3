// Requests to Carl. Every failure is an Error whose message is a sentence for the owner.

export const UNREACHABLE = "Carl cannot be reached. Is it switched on, and on this network?";
const WAIT_MS = 90_000;

/** It has the other fields of Carl's reply too, such as `problems` and `confirm`. */
export class Refusal extends Error {}

/** The response, if it is a success. A phone that is no longer paired is sent to pair again. */
export async function send(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Refusal(UNREACHABLE);
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "/pair") location.replace("/pair");
  const { error, ...more } = await response.json().catch(() => ({}));
  throw Object.assign(new Refusal(error ?? `Carl refused that (${response.status}).`), more);
}

/** `body` is a file, or a value to send as JSON. */
export async function request(method, path, body) {
  const isFile = body instanceof Blob;
  const response = await send(path, {
    method,
    headers: {
      "X-Requested-With": "carl",
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
    },
    body: isFile ? body : JSON.stringify(body),
    signal: isFile ? null : AbortSignal.timeout(WAIT_MS),
  });
  return response.json().catch(() => {
    throw new Refusal(UNREACHABLE);
  });
}

export const get = (path) => request("GET", path);

/** Save a file of Carl's on the phone. Unlike a plain link, this can say that it failed. */
export async function download(path) {
  const response = await send(path);
  const file = await response.blob().catch(() => {
    throw new Refusal(UNREACHABLE);
  });
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), WAIT_MS);
  return response;
}
