/** Sends files. They carry on while the user looks at other screens. */

import { call, path } from "./api.js";
import { explain } from "./words.js";

/**
 * A file that the server does not have yet.
 * @typedef {{role: string, file: File, sent: number, upload?: string, problem?: string}} Transfer
 */

/** A signed link takes a file of any size, so without this a refusal would come only after the last byte. */
const MOST_MEGABYTES = 500;

/** @type {Set<Transfer>} */
export const transfers = new Set();

/** Sends `progress` as bytes go, and `change` as a transfer starts or ends. */
export const changes = new EventTarget();

export const isSending = () => [...transfers].some((transfer) => !transfer.problem);

/**
 * `fetch` cannot tell how far an upload has come.
 * @param {string} url
 * @param {Transfer} transfer
 */
function put(url, transfer) {
  const request = new XMLHttpRequest();
  request.open("PUT", url);
  request.setRequestHeader("content-type", "application/octet-stream");
  request.upload.onprogress = ({ loaded, total }) => {
    transfer.sent = loaded / total;
    changes.dispatchEvent(new Event("progress"));
  };
  request.send(transfer.file);
  return new Promise((resolve, reject) => {
    request.onerror = () => reject(new Error("the file could not be sent; check your connection"));
    request.onload = () =>
      request.status < 300
        ? resolve(null)
        : reject(new Error(`the file was not stored: the server answered ${request.status}`));
  });
}

/** @param {Transfer} transfer */
async function send(transfer) {
  const { role, file } = transfer;
  try {
    if (file.size > MOST_MEGABYTES * 1e6)
      throw new Error(`the file is over the limit of ${MOST_MEGABYTES} MB; split it`);
    const { upload, url } = await call("POST", path("roles", role, "uploads"), { json: { name: file.name } });
    transfer.upload = upload;
    await put(url, transfer);
    transfers.delete(transfer);
  } catch (error) {
    transfer.problem = explain(error);
  }
  changes.dispatchEvent(new Event("change"));
}

/**
 * Sends one file after another, since a later file's values win over an earlier one's.
 * @param {string} role
 * @param {File[]} files
 */
export async function sendFiles(role, files) {
  const waiting = files.map((file) => ({ role, file, sent: 0 }));
  waiting.forEach((transfer) => transfers.add(transfer));
  changes.dispatchEvent(new Event("change"));
  for (const transfer of waiting) await send(transfer);
}

/**
 * Gives up a transfer that failed, and withdraws the upload that was waiting for it.
 * @param {Transfer} transfer
 */
export async function abandon(transfer) {
  if (transfer.upload) await call("DELETE", path("roles", transfer.role, "uploads", transfer.upload));
  transfers.delete(transfer);
  changes.dispatchEvent(new Event("change"));
}
