// The graph of causes and supersessions: one drawing for each family of linked records.

import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { badges, empty, heading, note, recordLink } from "./parts.js";
import { linkTo } from "./place.js";

const NODE = { width: 236, height: 84 };
const LETTER_WIDTH = 6.5;

export async function graph({ around = "" }) {
  const [dagre, { nodes, edges, cut }] = await Promise.all([
    import("./vendor/dagre.esm.js"),
    get("graph", { around }),
  ]);
  const whole = new dagre.Graph({ multigraph: true });
  for (const node of nodes) whole.setNode(node.key, { ...NODE, card: node });
  for (const { older, newer, relation } of edges) {
    const label = { relation, width: relation.length * LETTER_WIDTH, height: 16, labelpos: "c" };
    whole.setEdge(older, newer, label, relation);
  }
  const families = dagre.graphlib.alg.components(whole).map((keys) => {
    const family = whole.filterNodes((key) => keys.includes(key));
    family.setGraph({ ranksep: 48, nodesep: 24, marginx: 24, marginy: 24 });
    dagre.layout(family);
    return drawing(family);
  });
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

function drawing(family) {
  const { width, height } = family.graph();
  const arrows = family
    .edges()
    .map((name) => arrow(family.edge(name), family.node(name.v), family.node(name.w)));
  const lines = svg("svg", { width, height }, arrows);
  const boxes = family
    .nodes()
    .map((key) => family.node(key))
    .sort((a, b) => a.y - b.y || a.x - b.x);
  return html("div", { class: "card family" }, lines, boxes.map(box));
}

function box({ card, x, y }) {
  const element = recordLink(
    card.id,
    { class: `node ${card.labels.join(" ")}`, title: card.decision },
    html("span", { class: "row-head" }, html("span", { class: "topic" }, card.topic)),
    html("span", { class: "row-text", dir: "auto" }, card.decision),
    html("span", { class: "flags" }, badges(card)),
  );
  Object.assign(element.style, {
    left: `${x - NODE.width / 2}px`,
    top: `${y - NODE.height / 2}px`,
    width: `${NODE.width}px`,
    height: `${NODE.height}px`,
  });
  return element;
}

/** Where a line from that point meets the top or bottom of a box. */
function port(node, from) {
  const reach = NODE.width / 3;
  return {
    x: node.x + Math.max(-reach, Math.min(reach, (from.x - node.x) / 3)),
    y: node.y + (Math.sign(from.y - node.y) * NODE.height) / 2,
  };
}

/** It points at the older record, so that it reads as a sentence: "new supersedes old". */
function arrow({ points: route, relation, x, y }, older, newer) {
  const bendsAt = route.slice(1, -1);
  const points = [port(older, bendsAt[0]), ...bendsAt, port(newer, bendsAt.at(-1))];
  const [tip, ...rest] = points;
  const bends = rest.map((to, at) => {
    const from = points[at];
    const middle = (from.y + to.y) / 2;
    return `C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`;
  });
  const back = rest[0].y >= tip.y ? 6 : -6;
  return svg(
    "g",
    { class: `edge ${relation}` },
    svg("path", { d: `M${tip.x} ${tip.y}${bends.join("")}` }),
    svg("path", { d: `M${tip.x - 4} ${tip.y + back}L${tip.x} ${tip.y}l4 ${back}` }),
    svg("text", { x, y: y + 4 }, relation),
  );
}
