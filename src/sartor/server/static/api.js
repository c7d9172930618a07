// Calls to the server.

import { byId } from "./dom.js";

const MAX_FILE = 50_000_000; // bytes

export const get = (path, parameters = {}) => call(`${path}?${new URLSearchParams(parameters)}`);
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/** A file as the server takes it. */
export async function upload(file) {
  if (file.size > MAX_FILE) throw new Error(`${file.name} is over 50 MB; use the command line for it`);
  const url = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { name: file.name, content: url.split("base64,")[1] ?? "" };
}

async function call(path, options = {}) {
  for (;;) {
    const key = sessionStorage.getItem("key");
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
      throw new Error("The server does not answer. Your edits are kept in this browser.");
    });
    const answer = await response.json();
    if (response.ok) return answer;
    if (response.status === 429) await new Promise((resolve) => setTimeout(resolve, 3000));
    else if (response.status === 403 && answer.error.includes("API key")) await askForKey();
    else throw Object.assign(new Error(answer.error), { status: response.status });
  }
}

function askForKey() {
  const dialog = byId("key-dialog");
  if (!dialog.open) dialog.showModal();
  dialog.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem("key", byId("key").value.trim());
    dialog.close();
  };
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
