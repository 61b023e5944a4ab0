// Changing records, saying what happened, and undoing it.

import { post } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { button, withCommands } from "./parts.js";

const TOAST_MILLISECONDS = 12000;
const undoable = [];
let hiding;
let isBusy = false;

function toast(...content) {
  fill(byId("toast"), content);
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("toast")), TOAST_MILLISECONDS);
}

async function send(action) {
  isBusy = true;
  try {
    return await post("act", action);
  } finally {
    isBusy = false;
    dispatchEvent(new Event("changed"));
  }
}

/** Rejects if the viewer refuses the action. */
export async function attempt(action) {
  if (isBusy) throw new Error("The last change is still being saved. Try again.");
  const { message, undo: inverse } = await send(action);
  undoable.push(inverse);
  toast(html("span", {}, withCommands(message)), button("Undo", undo));
}

const complain = (error) => toast(html("span", { role: "alert" }, withCommands(error.message)));

const act = (action) => attempt(action).catch(complain);

/** Each call goes one step further back. */
export function undo() {
  if (isBusy) return;
  if (undoable.length === 0) toast("There is nothing to undo.");
  else send(undoable.pop()).then(() => toast("Undone."), complain);
}

// The second click of a double click would land on the next record's button.
export const actionButton = (label, verb, id, style) =>
  button(label, (event) => event.detail < 2 && act({ do: verb, id }), style, `${label} ${id}`);
