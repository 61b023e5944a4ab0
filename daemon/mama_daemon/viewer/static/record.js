// One record, with its reasons, the options it turned down, and its history.

import { actionButton } from "./actions.js";
import { get } from "./api.js";
import { html } from "./dom.js";
import { openEditor } from "./editor.js";
import { badges, button, group, icon, note, recordLink, recordRow } from "./parts.js";
import { linkToView, slideTo } from "./place.js";
import { ago, countOf, dayOf } from "./words.js";

// Past this, a decision is a document and no longer a headline.
const HEADLINE_LENGTH = 200;

const prose = (text) => (text ? [html("p", { class: "prose", dir: "auto" }, text)] : []);
const items = (texts, style) =>
  texts.length > 0
    ? [
        html(
          "ul",
          { class: style },
          texts.map((text) => html("li", { dir: "auto" }, text)),
        ),
      ]
    : [];

export async function recordPane(id) {
  const close = html(
    "button",
    {
      type: "button",
      class: "plain close",
      "aria-label": "Close",
      onclick: () => slideTo({ id: "" }),
    },
    icon("close"),
  );
  const shown = await get("record", { id }).catch((error) => ({ error }));
  if (shown.error) return [close, html("p", { class: "error" }, shown.error.message)];
  const { record } = shown;
  const isLong = record.decision.length > HEADLINE_LENGTH;
  return html(
    "article",
    {},
    close,
    html("div", { class: "buttons" }, controls(shown)),
    html(
      "div",
      { class: "row-head" },
      html("span", { class: "topic" }, record.topic),
      badges(shown),
      shown.muted && html("span", { class: "badge" }, "muted"),
    ),
    html("h1", { class: isLong && "prose", dir: "auto" }, record.decision),
    warning(shown),
    group("Why", prose(record.reasoning)),
    group("Turned down", items(record.rejected, "rejected-options")),
    group("Outcome", prose([record.outcome, record.outcome_reason].filter(Boolean).join(": "))),
    group("Applies when", items(record.applies_when)),
    details(record.details),
    group(
      "In conflict with",
      shown.rivals.map((card) => recordRow(card)),
    ),
    group("History", history(shown)),
    facts(shown),
  );
}

function controls({ id, record, trashed, muted, history: steps, links }) {
  if (trashed) return actionButton("Restore", "undelete", id, "primary");
  const isLinked =
    steps.length > 1 || links.some(({ relation }) => !relation.endsWith("(inferred)"));
  return [
    record.status === "unconfirmed" && actionButton("Accept", "accept", id, "primary"),
    record.conflicts.length > 0 && actionButton("Keep this one", "resolve", id, "primary"),
    button("Edit", () => openEditor(record)),
    muted ? actionButton("Unmute", "unmute", id) : actionButton("Mute", "mute", id),
    isLinked &&
      html("a", { class: "button", href: linkToView("graph", { around: id, id }) }, "Graph"),
    actionButton("Delete", "delete", id, "danger"),
  ];
}

function warning({ record, trashed }) {
  const warn = (...content) => html("p", { class: "warning" }, content);
  if (trashed) return warn("This record is in the trash.");
  if (record.status === "unconfirmed")
    return warn("Captured from a conversation. Nobody has confirmed it yet.");
  if (record.status !== "superseded") return null;
  const successor =
    record.superseded_by && recordLink(record.superseded_by, {}, "Open what replaced it");
  return warn("This no longer holds. ", successor);
}

/** What only some kinds have, such as a checkpoint's next steps or a conversation's messages. */
const details = (values) =>
  Object.entries(values).map(([name, value]) => {
    const title = name.replaceAll("_", " ");
    if (typeof value === "string") return group(title, prose(value));
    const text = html("pre", {}, JSON.stringify(value, null, 2));
    return html("details", {}, html("summary", {}, title), text);
  });

function history({ id, history: steps, earlier, later }) {
  if (steps.length < 2) return [];
  const step = (card) => {
    const row = recordRow(card, dayOf(card.created));
    row.classList.toggle("here", card.id === id);
    return row;
  };
  return [
    earlier > 0 && note(countOf(earlier, "earlier step")),
    html("div", { class: "timeline" }, steps.map(step)),
    later > 0 && note(countOf(later, "later step")),
  ];
}

function facts({ record, created, use, links }) {
  const rows = [
    ...links.map((link) => [link.relation, recordLink(link.id, {}, link.topic)]),
    ["Date", dayOf(created)],
    ["Author", record.author],
    ["Source", record.source],
    ["Files", record.files.join(", ")],
    ["Tags", record.tags.join(", ")],
    ["Importance", String(record.importance)],
    ["Reads", String(use.reads)],
    ["Last read", use.last_read && ago(use.last_read)],
    ["Id", html("code", {}, record.id)],
  ];
  const stated = rows.filter(([, value]) => value);
  return html(
    "dl",
    {},
    stated.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}
