// The timeline, the trash and search results.

import { get } from "./api.js";
import { html } from "./dom.js";
import { button, empty, group, heading, note, recordRow } from "./parts.js";
import { linkTo } from "./place.js";
import { countOf, monthOf } from "./words.js";

// How many pages of which list are showing, so that a refresh keeps the reader's place.
let opened = { scope: "", pages: 0 };

async function pagedList(scope, sectionOf) {
  const list = html("div", { class: scope === "trash" ? "" : "timeline" });
  const wanted = opened.scope === scope ? opened.pages : 1;
  const more = button("Show older", () => addPage().catch(() => {}), "more");
  let [skip, pages, section, isLoading] = [0, 0, null, false];

  async function addPage() {
    if (isLoading || skip === null) return;
    isLoading = true;
    const page = await get("records", { scope, skip }).finally(() => (isLoading = false));
    for (const card of page.records) {
      if (sectionOf(card) === section) list.lastChild.append(recordRow(card));
      else list.append(group((section = sectionOf(card)), [recordRow(card)]));
    }
    skip = page.next;
    more.hidden = skip === null;
    opened = { scope, pages: ++pages };
  }

  while (pages < wanted && skip !== null) await addPage();
  new IntersectionObserver(([seen]) => seen.isIntersecting && more.click()).observe(more);
  return list.hasChildNodes() && [list, more];
}

export async function timeline({ scope }, summary) {
  if (summary.records === 0) return welcome(summary.command);
  const tab = (label, value) =>
    html(
      "a",
      {
        href: linkTo({ scope: value }),
        "data-key": label,
        "aria-current": scope === value && "true",
      },
      label,
    );
  const list = await pagedList(scope === "all" ? "all" : "current", (card) =>
    monthOf(card.created),
  );
  return [
    heading(
      "Timeline",
      note(`${countOf(summary.records, "record")} in all`),
      html("div", { class: "tabs" }, tab("Current", undefined), tab("All", "all")),
    ),
    list || empty("timeline", "Nothing is current", "Choose All to see the other records."),
  ];
}

export async function trash() {
  const list = await pagedList("trash", () => "Last deleted first");
  return [
    heading("Trash"),
    list ||
      empty("trash", "The trash is empty", "A deleted record waits here until you restore it."),
  ];
}

export async function results({ query }) {
  const found = await get("search", { query });
  const groups = [
    ["Best matches", found.results],
    ["Containing your words", found.containing],
    ["Weaker matches", found.weaker],
  ].map(([title, cards]) =>
    group(
      title,
      cards.map((card) => recordRow(card)),
    ),
  );
  const method = found.tier === 1 ? "by meaning and keywords" : "by keywords only";
  return [
    heading("Search", note(`${method}, in ${found.milliseconds} ms`)),
    groups.some(Boolean)
      ? groups
      : empty("search", "No record matches", "Try other words, or fewer."),
  ];
}

function welcome(mama) {
  const way = (title, example) => html("li", {}, title, html("code", {}, example));
  return empty(
    "hints",
    "No decisions yet",
    "MAMA keeps what this project decided and why, and reminds Claude when it matters.",
    html(
      "ol",
      {},
      way("Tell Claude", "Remember that we chose Postgres over Redis for the job queue"),
      way("Or save one in a terminal", `${mama} save job_queue "Use Postgres" --rejected Redis`),
      way("Or bring in the ones you have written", `${mama} import docs/adr`),
    ),
    "They appear here as they arrive.",
  );
}
