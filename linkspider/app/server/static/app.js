// The router. A view fills <main>, and stops its work when its signal aborts.

import { showError } from "./api.js";
import { homeView } from "./home.js";
import { runView } from "./run.js";
import { siteView } from "./site.js";

let leaving, run, showTab;

function route() {
  const [, kind, encoded, tab] = location.hash.split("?")[0].split("/");
  const name = new URLSearchParams(`name=${(encoded ?? "").replaceAll("+", "%2B")}`).get("name");
  for (const dialog of document.querySelectorAll("dialog.question")) dialog.close();
  // A run's heading stays while its tabs change.
  if (kind !== "runs" || run !== name) {
    run = kind === "runs" ? name : null;
    leaving?.abort();
    leaving = new AbortController();
    showError(null);
    const view = { runs: runView, sites: siteView }[name && kind] ?? homeView;
    const main = make("main");
    document.querySelector("main").replaceWith(main);
    showTab = view(main, leaving.signal, name, tab === "edit");
  }
  showTab?.(tab);
}

addEventListener("hashchange", route);
route();
