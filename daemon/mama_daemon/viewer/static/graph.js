// The graph of causes and supersessions: one drawing for each family of linked records.

import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { BOX, layOut } from "./layout.js";
import { badges, empty, heading, note, recordLink } from "./parts.js";
import { linkTo } from "./place.js";
import { dayOf } from "./words.js";

const LETTER_WIDTH = 6.5;
const SMALLEST_SCALE = 0.7;

export async function graph({ around = "" }) {
  const { nodes, edges, cut } = await get("graph", { around });
  const labelled = edges.map((edge) => ({
    ...edge,
    labelWidth: edge.relation.length * LETTER_WIDTH,
  }));
  const families = layOut(nodes, labelled).map(drawing);
  const advice =
    "Save a topic again, or name a cause with --caused-by, and the story is drawn here.";
  return [
    heading(
      "Graph",
      note(
        cut
          ? `The ${around ? "nearest" : "newest"} ${nodes.length} linked records`
          : "Causes above, what followed below",
      ),
      around && html("a", { class: "button end", href: linkTo({ around: "" }) }, "Whole project"),
    ),
    families.length > 0
      ? html("div", { class: "families" }, families)
      : empty("graph", "No links yet", advice),
  ];
}

/** It shrinks to fit its card for as long as it stays legible, and past that it scrolls. */
function drawing({ width, height, boxes, arrows }) {
  const viewBox = `0 0 ${width} ${height}`;
  const picture = svg("svg", { width, viewBox }, arrows.map(arrow), arrows.map(caption));
  picture.append(...boxes.map(box));
  picture.style.minWidth = `${SMALLEST_SCALE * width}px`;
  return html("div", { class: "card family" }, picture);
}

const box = ({ node: card, x, y }) =>
  svg(
    "foreignObject",
    { ...BOX, x: x - BOX.width / 2, y: y - BOX.height / 2 },
    recordLink(
      card.id,
      { class: `node ${card.labels.join(" ")}`, title: card.decision },
      html("span", { class: "topic" }, card.topic),
      html("span", { class: "row-text", dir: "auto" }, card.decision),
      html(
        "span",
        { class: "row-head" },
        badges(card),
        html("span", { class: "when" }, dayOf(card.created)),
      ),
    ),
  );

/** Where a line from that point meets the top or bottom of a box. */
function port(end, from) {
  const reach = BOX.width / 3;
  return {
    x: end.x + Math.max(-reach, Math.min(reach, (from.x - end.x) / 3)),
    y: end.y + (Math.sign(from.y - end.y) * BOX.height) / 2,
  };
}

/** It points at the older record, so that it reads as a sentence: "new supersedes old". */
function arrow({ edge, route }) {
  const tip = port(route[0], route[1]);
  const way = Math.sign(route[1].y - tip.y);
  // It runs straight past a row of boxes, and bends only between the rows.
  const passed = route
    .slice(1, -1)
    .flatMap(({ x, y, height }) => [-way, way].map((end) => ({ x, y: y + (end * height) / 2 })));
  const points = [{ x: tip.x, y: tip.y + 7 * way }, ...passed, port(route.at(-1), route.at(-2))];
  const bends = points.slice(1).map((to, at) => {
    const from = points[at];
    const middle = (from.y + to.y) / 2;
    return `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`;
  });
  return svg(
    "g",
    { class: `edge ${edge.relation}` },
    svg("path", { d: `M${tip.x} ${tip.y}v${7 * way}${bends.join("")}` }),
    svg("path", { d: `M${tip.x - 4} ${tip.y + 6 * way}L${tip.x} ${tip.y}l4 ${6 * way}` }),
  );
}

const caption = ({ edge: { relation }, label: { x, y } }) =>
  svg("text", { class: `edge ${relation}`, x, y: y + 4 }, relation);
