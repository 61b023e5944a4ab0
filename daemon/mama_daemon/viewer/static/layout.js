// Where the graph's boxes and arrows go: in layers, each record below those that it links to.
// A node is `{ key }`. An edge is `{ older, newer, labelWidth }`, with its two nodes' keys.

export const BOX = { width: 236, height: 104 };
const GAP = { across: 20, down: 76 };
const MARGIN = 24;
const SWEEPS = 8;

/** One drawing for each family of linked nodes. Every `x` and `y` in it is a centre. */
export function layOut(nodes, edges) {
  return families(nodes, edges).map((family) => {
    const keys = new Set(family.map(({ key }) => key));
    return drawingOf(
      family,
      edges.filter(({ older }) => keys.has(older)),
    );
  });
}

function families(nodes, edges) {
  const familyOf = new Map(nodes.map((node) => [node.key, [node]]));
  for (const { older, newer } of edges) {
    const [kept, joining] = [familyOf.get(older), familyOf.get(newer)];
    if (kept === joining) continue;
    kept.push(...joining);
    for (const { key } of joining) familyOf.set(key, kept);
  }
  return [...new Set(familyOf.values())];
}

/** Boxes take the even layers. An edge gets a slot in each layer that it crosses, so hits none. */
function drawingOf(nodes, edges) {
  const depths = depthsOf(nodes, edges);
  const layers = [];
  const addSlot = (layer, width) => {
    const y = MARGIN + BOX.height / 2 + (layer * (BOX.height + GAP.down)) / 2;
    const slot = { layer, width, height: layer % 2 ? 0 : BOX.height, x: 0, y, up: [], down: [] };
    (layers[layer] ??= []).push(slot);
    return slot;
  };
  const boxes = new Map(
    nodes.map((node) => [
      node.key,
      Object.assign(addSlot(2 * depths.get(node.key), BOX.width), { node }),
    ]),
  );
  const arrows = edges.map((edge) => {
    const [older, newer] = [boxes.get(edge.older), boxes.get(edge.newer)];
    const step = Math.sign(newer.layer - older.layer);
    const route = [older];
    for (let layer = older.layer + step; layer !== newer.layer; layer += step)
      route.push(addSlot(layer, layer + step === newer.layer ? edge.labelWidth : 0));
    route.push(newer);
    (step > 0 ? route : route.toReversed()).reduce((upper, lower) => {
      upper.down.push(lower);
      lower.up.push(upper);
      return lower;
    });
    return { edge, route, label: route.at(-2) };
  });

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of layers) arrange(layer, "up");
    for (const layer of layers.toReversed()) arrange(layer, "down");
  }
  const left = Math.min(...layers.map(([first]) => first.x - first.width / 2)) - MARGIN;
  for (const slot of layers.flat()) slot.x -= left;
  return {
    width: Math.max(...layers.map((layer) => layer.at(-1).x + layer.at(-1).width / 2)) + MARGIN,
    height: layers.at(-1)[0].y + BOX.height / 2 + MARGIN,
    boxes: layers.flat().filter((slot) => slot.node),
    arrows,
  };
}

/** A node's depth is its longest path to a root. The edge that closes a cycle does not count. */
function depthsOf(nodes, edges) {
  const depths = new Map();
  const depthOf = (key) => {
    if (!depths.has(key)) {
      depths.set(key, -1);
      const above = edges.filter(({ newer }) => newer === key).map(({ older }) => depthOf(older));
      depths.set(key, Math.max(-1, ...above) + 1);
    }
    return depths.get(key);
  };
  nodes.forEach(({ key }) => depthOf(key));
  // A root sits right above the first thing that followed from it.
  for (const { key } of nodes.filter(({ key }) => edges.every(({ newer }) => newer !== key))) {
    const below = edges.filter(({ older }) => older === key).map(({ newer }) => depths.get(newer));
    if (below.length > 0) depths.set(key, Math.min(...below) - 1);
  }
  return depths;
}

/** Moves each slot towards its neighbours on one side. Slots that would overlap move as a block. */
function arrange(layer, side) {
  for (const slot of layer)
    if (slot[side].length > 0)
      slot.x = slot[side].reduce((sum, { x }) => sum + x, 0) / slot[side].length;
  layer.sort((a, b) => a.x - b.x);

  const blocks = [];
  let taken = 0;
  for (const slot of layer) {
    slot.offset = taken + slot.width / 2;
    taken += slot.width + GAP.across;
    let block = { slots: [slot], shift: slot.x - slot.offset };
    while (blocks.at(-1)?.shift > block.shift) block = joined(blocks.pop(), block);
    blocks.push(block);
  }
  for (const { slots, shift } of blocks) for (const slot of slots) slot.x = slot.offset + shift;
}

function joined(left, right) {
  const slots = left.slots.concat(right.slots);
  const total = left.shift * left.slots.length + right.shift * right.slots.length;
  return { slots, shift: total / slots.length };
}
