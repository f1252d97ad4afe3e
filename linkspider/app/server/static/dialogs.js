// The dialogs that confirm an action or collect its input, and the buttons that open them.

import { runRoute } from "./address.js";
import { send, showError } from "./api.js";
import { button, field, form } from "./parts.js";
import { inWords, LABELS } from "./words.js";

// Calls `act` with the fields' values. The dialog stays, and shows the cause, if that fails.
export function confirmAction(title, content, verb, act, className = "primary") {
  const problem = Object.assign(make("p", "banner broken"), { role: "alert", hidden: true });
  const confirm = make("button", className, verb);
  const element = form(make("h2", "", title), ...content, problem, make("div", "buttons", button("Cancel", () => dialog.close()), confirm));
  const dialog = make("dialog", "question", element);
  dialog.onclose = () => dialog.remove();
  element.addEventListener("submit", async () => {
    confirm.disabled = true;
    try {
      await act(Object.fromEntries(new FormData(element)));
      dialog.close();
    } catch (error) {
      Object.assign(problem, { textContent: inWords(error.message), hidden: false });
    }
    confirm.disabled = false;
  });
  document.body.append(dialog);
  dialog.showModal();
}

const HINTS = { seed: "https://example.com/?token=…", auth: "user:password", cookie: "name=value", header: "Name: value", login_fields: "user=me,password=secret" };
export const secretField = (name, settings) => field(LABELS[name], name, { type: "password", autocomplete: "off", placeholder: HINTS[name] ?? "", ...settings });

// Goes to the run that this starts, or to the one of that site which is already under way.
export async function start(path, body, query) {
  const id = await send("POST", path, body, query).then((run) => run.id, (error) => error.run ?? Promise.reject(error));
  location.hash = runRoute(id);
}

// A button that starts a run, after asking for the secrets that it needs.
export function startButton(label, path, secrets, query, className) {
  return button(label, async ({ target }) => {
    if (secrets.length) {
      const fields = secrets.map((name) => secretField(name, { required: true }));
      return confirmAction("This site needs a sign-in", [make("p", "quiet", "Secrets are never stored, so they are asked for each time."), ...fields],
        label, (values) => start(path, values, query));
    }
    target.disabled = true;
    await start(path, {}, query).catch(showError);
    target.disabled = false;
  }, className);
}

export const sitePath = (name, rest = "") => `sites/${encodeURIComponent(name)}${rest}`;

export function ignoreButton(run, finding, onDone) {
  const fields = () => [
    make("p", "", shown(finding.url)), make("p", "quiet", "It is left out of this site's reports, also in cron and in the terminal."),
    field("Note", "note", { maxLength: 1000, placeholder: "Why, for the next reader", autofocus: true }, "wide"),
    field(LABELS.expires, "expires", { type: "date" }),
  ];
  return button("Ignore", () => confirmAction("Ignore this finding", fields(), "Ignore", async ({ note, expires }) => {
    await send("PUT", sitePath(run.store, `/ignores/${finding.id}`), { note, expires: expires || null });
    onDone();
  }));
}

export const recheckButton = (run, finding) =>
  startButton(finding ? "Recheck" : "Recheck all", sitePath(run.store, "/rechecks"), run.needs, { finding: finding?.id });
