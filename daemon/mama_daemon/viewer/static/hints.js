// How recall is doing, and which hints it gave lately.

import { actionButton } from "./actions.js";
import { get } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { empty, group, heading, note, recordRow, withCommands } from "./parts.js";
import { ago, countOf } from "./words.js";

const tiles = html("div", { class: "tiles" });

const tile = (name, value, about) =>
  html("div", { class: "card" }, note(name), html("strong", {}, value), note(about));

/** Fills the corner of the page, and the top of this view. Returns the tier. */
export async function showHealth() {
  const { tier, cause, pending, hooks, milliseconds } = await get("status");
  const method = tier === 1 ? "Meaning and keywords" : "Keywords only";
  byId("health").className = tier === 1 && hooks ? "well" : "degraded";
  fill(byId("health"), html("b", {}, `Tier ${tier}`), hooks ? `${milliseconds} ms` : "hooks off");
  const problem = cause || (pending > 0 && `Not yet embedded: ${countOf(pending, "record")}.`);
  fill(
    tiles,
    tile("Recall", `Tier ${tier}`, method),
    tile("Latency", `${milliseconds} ms`, "To look up a sample prompt, just now"),
    tile(
      "Hooks",
      hooks ? "On" : "Off",
      hooks ? "Claude gets hints in this project" : "Claude gets no hints in this project",
    ),
    problem && html("p", { class: "warning" }, withCommands(problem)),
  );
  return tier;
}

const mutedTopic = (topic) =>
  html(
    "div",
    { class: "muted-topic" },
    html("span", { class: "topic" }, topic),
    actionButton("Unmute", "unmute", topic),
  );

export async function hints() {
  const { hints: given, muted } = await get("hints");
  return [
    heading("Hints", note("Logged without your prompts")),
    tiles,
    group("Muted topics", muted.map(mutedTopic)),
    group(
      "Given lately",
      given.map((card) => recordRow(card, ago(card.at))),
    ) ||
      empty("hints", "No hints yet", "When a prompt bears on a decision, the hint is listed here."),
  ];
}
