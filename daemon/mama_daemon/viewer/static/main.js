// Keeps the page in step with its address and with the store.

import { get } from "./api.js";
import { byId, fill, filler, html } from "./dom.js";
import { graph } from "./graph.js";
import { hints, showHealth } from "./hints.js";
import { onKey } from "./keys.js";
import { icon } from "./parts.js";
import { linkToView, place, slideTo } from "./place.js";
import { recordPane } from "./record.js";
import { review } from "./review.js";
import { results, timeline, trash } from "./timeline.js";

const VIEWS = new Map(Object.entries({ timeline, review, graph, hints, trash }));
const TYPING_PAUSE = 80;
const PULSE_GAP = 2000;
const HEALTH_GAPS = { 1: 30000, 2: 4000 };

const [list, pane, search] = ["list", "pane", "search"].map(byId);
const fillList = filler(list);
const fillPane = filler(pane);
let summary;
let mark;
let drawn = {};

function drawNavigation() {
  const { view, query } = place();
  const entry = (name) =>
    html(
      "a",
      {
        href: linkToView(name),
        "data-key": name,
        "aria-current": name === view && !query && "page",
      },
      icon(name),
      html("span", {}, name[0].toUpperCase() + name.slice(1)),
      name === "review" && summary.to_review > 0 && html("b", {}, summary.to_review),
    );
  fill(document.querySelector("nav"), [...VIEWS.keys()].map(entry));
  fill(byId("project"), summary.name);
  document.title = `${summary.name} · MAMA`;
}

/** Draws what the address has changed or, when the store has changed, everything. */
async function draw(isStale = false) {
  const { id = "", ...options } = place();
  const before = drawn;
  drawn = { id, options: JSON.stringify(options) };
  drawNavigation();
  await Promise.all([
    (isStale || drawn.options !== before.options) &&
      drawList(options, drawn.options !== before.options),
    (isStale || id !== before.id) && drawPane(id, before.id),
  ]);
  for (const row of list.querySelectorAll("[data-id]"))
    row.classList.toggle("open", row.dataset.id === drawn.id);
  if (!isStale || !before.options)
    list.querySelector(".open")?.scrollIntoView({ block: "nearest" });
}

async function drawList(options, isNew) {
  const view = options.query?.trim() ? results : (VIEWS.get(options.view) ?? timeline);
  await fillList(() => view(options, summary));
  if (!isNew) return;
  list.scrollTop = 0;
  for (const family of list.querySelectorAll(".family"))
    family.scrollLeft = (family.scrollWidth - family.clientWidth) / 2;
}

async function drawPane(id, previous) {
  const hadFocus = pane.contains(document.activeElement);
  await fillPane(async () => id && recordPane(id));
  pane.hidden = !drawn.id;
  if (id !== previous) pane.scrollTop = 0;
  // Focus must not be lost with the control that held it, nor stay in a list that is covered.
  if (pane.hidden) {
    if (hadFocus && previous) list.querySelector(`[data-id="${CSS.escape(previous)}"]`)?.focus();
  } else if ((hadFocus || !list.offsetParent) && !pane.contains(document.activeElement)) {
    pane.focus();
  }
}

async function catchUp() {
  const { mark: latest } = await get("pulse");
  if (latest === mark) return;
  summary = await get("summary");
  mark = latest;
  await draw(true);
}

async function repeat(work, gapAfter) {
  const result = await work().catch((error) => {
    if (!summary) fill(list, html("p", { class: "error" }, error.message));
  });
  setTimeout(() => repeat(work, gapAfter), gapAfter(result));
}

let typing;
search.before(icon("search"));
search.value = place().query ?? "";
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = null;
    slideTo({ query: search.value });
  }, TYPING_PAUSE);
});
addEventListener("hashchange", () => {
  if (!typing) search.value = place().query ?? "";
  if (summary) draw();
});
addEventListener("changed", () => catchUp().catch(() => {}));
addEventListener("keydown", onKey);

// The pulse also tells the viewer that a page is still open.
await repeat(catchUp, () => PULSE_GAP);
repeat(showHealth, (tier) => HEALTH_GAPS[tier] ?? PULSE_GAP);
