import { postTo, Trouble } from "../eigengrade/post.js";

export function post(pad, action, fields, options) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return postTo(`${pad.dataset.url}${action}/`, body, pad.dataset, options);
}

// Said here, so that the student need not wait for a large upload to be refused.
export function checkSize(pad, bytes, isNotebook = false) {
  const { maxSource, maxNotebook, sourceTooLarge, notebookTooLarge } = pad.dataset;
  if (bytes > Number(isNotebook ? maxNotebook : maxSource)) {
    throw new Trouble(isNotebook ? notebookTooLarge : sourceTooLarge, false);
  }
}
