// Requests to the server's API, made once or by polling.

import { inWords } from "./words.js";

const dialog = document.getElementById("sign-in");
let signingIn = null;

function signIn() {
  signingIn ??= new Promise((resolve) => {
    dialog.onclose = () => {
      sessionStorage.token = dialog.querySelector("input").value.replace(/[^ -~]/g, "");
      signingIn = null;
      resolve();
    };
    dialog.querySelector(".banner").hidden = !sessionStorage.token;
    dialog.querySelector("input").value = "";
    dialog.showModal();
  });
  return signingIn;
}

async function request(path, query = {}, settings = {}) {
  const pairs = Object.entries(query).filter(([, value]) => value !== "" && value !== undefined);
  for (;;) {
    const headers = { ...settings.headers };
    if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
    const response = await fetch(`api/${path}?${new URLSearchParams(pairs)}`, { ...settings, headers })
      .catch(() => Promise.reject(new Error("The server does not answer.")));
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
      // A site that is being audited answers with the address of that run.
      throw Object.assign(new Error(problem.detail), { status: response.status, run: response.headers.get("Location")?.split("/").at(-1) });
    }
    // Another request may have got a token since this one was sent.
    if (headers.Authorization === (sessionStorage.token ? `Bearer ${sessionStorage.token}` : undefined)) await signIn();
  }
}

export const get = async (path, query) => (await request(path, query)).json();

export async function send(method, path, body, query) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(path, query, { method, headers, body: body && JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

// Through a blob, as a plain link could not carry the token.
export async function download(run, format) {
  const href = URL.createObjectURL(await (await request(`runs/${run.id}/export`, { format })).blob());
  Object.assign(make("a"), { href, download: `${run.site}-${run.id}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function showError(error) {
  Object.assign(document.getElementById("error"), { textContent: inWords(error?.message ?? ""), hidden: !error });
}

// Calls `refresh` until `signal` aborts. It gives the milliseconds to wait, and slow answers are
// asked for less often. The function that this returns refreshes at once.
export function poll(signal, refresh) {
  let timer, isBusy = false, isWanted = false, hasFailed = false;
  async function turn() {
    clearTimeout(timer);
    if (signal.aborted) return;
    if (isBusy) return void (isWanted = true);
    isBusy = true;
    const began = performance.now();
    let wait = 3000;
    try {
      wait = await refresh();
      if (hasFailed) showError(null);
      hasFailed = false;
    } catch (error) {
      hasFailed = true;
      if (!signal.aborted) showError(error);
    }
    isBusy = false;
    wait = isWanted ? 0 : Math.max(wait, 5 * (performance.now() - began));
    isWanted = false;
    if (wait < Infinity) timer = setTimeout(turn, wait);
  }
  turn();
  return turn;
}
