// What waits for a person: conflicts, and decisions captured from conversations.

import { actionButton } from "./actions.js";
import { get } from "./api.js";
import { html } from "./dom.js";
import { empty, group, heading, recordRow } from "./parts.js";

const withChoices = (card, ...buttons) =>
  html("div", { class: "choice" }, recordRow(card), html("div", { class: "buttons" }, buttons));

const conflict = (sides) =>
  html(
    "div",
    { class: "card" },
    sides.map((side) => withChoices(side, actionButton("Keep this one", "resolve", side.id))),
  );

const capture = (card) =>
  html(
    "div",
    { class: "card" },
    withChoices(
      card,
      actionButton("Accept", "accept", card.id, "primary"),
      actionButton("Drop", "drop", card.id),
    ),
  );

export async function review() {
  const { captures, conflicts } = await get("review");
  const groups = [
    group("Conflicts", conflicts.map(conflict)),
    group("Captured from conversations", captures.map(capture)),
  ];
  const advice = "Conflicts, and decisions that a conversation made but did not save, come here.";
  return [
    heading("Review"),
    groups.some(Boolean) ? groups : empty("review", "Nothing to review", advice),
  ];
}
