// A layered layout that fits a given width, so that the graph scrolls only downwards.
// A node is {width, uses: [node]}. It is drawn above all that it uses.

const NODE_HEIGHT = 28, ROW_GAP = 30, NODE_GAP = 10, LANE_WIDTH = 5, PART_GAP = 18;

/** All that the nodes reach by `next`, without themselves. */
function reach(nodes, next) {
  const found = new Set(nodes.flatMap(next));
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}

/** For each shown node, the shown ones that it rests on, but none that a longer route already leads to. */
function shownEdges(shown) {
  const near = new Map();
  for (const node of shown) {
    const through = reach([node], other => (other === node || !shown.has(other) ? other.uses : []));
    near.set(node, [...through].filter(other => shown.has(other)));
  }
  return new Map([...near].map(([node, used]) => {
    const farther = reach(used, other => near.get(other));
    return [node, used.filter(other => !farther.has(other))];
  }));
}

function connectedParts(nodes, below, above) {
  const placed = new Set(), parts = [];
  for (const node of nodes) {
    if (placed.has(node)) continue;
    const part = reach([node], other => [...below.get(other), ...above.get(other)]).add(node);
    part.forEach(other => placed.add(other));
    parts.push(nodes.filter(other => part.has(other)));
  }
  return parts;
}

/** Fills rows from the bottom, depth first, so that a proof's lemmas stay near it. */
function assignRows(nodes, below, above, width) {
  const level = new Map(), used = [], room = width * 0.85;
  const fits = (node, row) => !used[row] || used[row] + node.width <= room;
  const take = (node, row, sign = 1) => {
    used[row] = (used[row] ?? 0) + sign * (node.width + NODE_GAP);
    level.set(node, row);
  };
  const waiting = nodes.filter(node => !above.get(node).length).reverse();
  while (waiting.length) {
    const node = waiting.at(-1), missing = below.get(node).filter(other => !level.has(other));
    if (missing.length) { waiting.push(...missing.reverse()); continue; }
    waiting.pop();
    if (level.has(node)) continue;
    let row = Math.max(-1, ...below.get(node).map(other => level.get(other))) + 1;
    while (!fits(node, row)) row++;
    take(node, row);
  }
  for (const node of [...level.keys()].reverse()) {
    if (above.get(node).length <= below.get(node).length) continue;
    let row = Math.min(...above.get(node).map(other => level.get(other))) - 1;
    while (row > level.get(node) && !fits(node, row)) row--;
    take(node, level.get(node), -1);
    take(node, row);
  }
  const occupied = [...new Set(level.values())].sort((a, b) => b - a);
  return new Map([...level].map(([node, row]) => [node, occupied.indexOf(row)]));
}

/** Rows of boxes. Long edges to one node share a lane: a thin box in each row that they cross. */
function makeRows(nodes, below, rowOf) {
  const rows = [], boxes = new Map(), lanes = new Map(nodes.map(node => [node, []])), routes = [];
  const box = (row, width, node) => {
    const made = { row, width, node, x: 0, up: new Set(), down: new Set() };
    (rows[row] ??= []).push(made);
    return made;
  };
  for (const node of rowOf.keys()) boxes.set(node, box(rowOf.get(node), node.width, node));
  for (const from of nodes) for (const to of below.get(from)) {
    const route = [boxes.get(from)];
    for (let row = rowOf.get(from) + 1; row < rowOf.get(to); row++) {
      route.push(lanes.get(to)[row] ??= box(row, LANE_WIDTH));
    }
    route.push(boxes.get(to));
    route.slice(1).forEach((lower, i) => { route[i].down.add(lower); lower.up.add(route[i]); });
    routes.push({ from, to, boxes: route });
  }
  return { rows, routes };
}

/** Keeps the row's order, and puts each box as near to its wish as the others and the width allow. */
function spread(row, width) {
  const gapAfter = i => (row[i].node && row[i + 1]?.node ? NODE_GAP : row[i].node || row[i + 1]?.node ? 5 : 0);
  let offset = 0;
  const offsets = row.map((box, i) => (offset += box.width + gapAfter(i)) - gapAfter(i) - box.width / 2);
  const blocks = [];
  row.forEach((box, i) => {
    let block = { sum: box.wish - offsets[i], count: 1 };
    while (blocks.length && blocks.at(-1).sum / blocks.at(-1).count > block.sum / block.count) {
      const last = blocks.pop();
      block = { sum: last.sum + block.sum, count: last.count + block.count };
    }
    blocks.push(block);
  });
  let i = 0;
  for (const { sum, count } of blocks) {
    const shift = Math.max(0, Math.min(sum / count, width - offset));
    for (const end = i + count; i < end; i++) row[i].x = shift + offsets[i];
  }
}

function crossings(rows) {
  let count = 0;
  for (const row of rows) {
    const links = row.flatMap(box => [...box.down].map(lower => [box.x, lower.x]));
    for (const [a, b] of links) for (const [c, d] of links) if (a < c && b > d) count++;
  }
  return count;
}

/** The barycentre method: sweep up and down, keep the order with the fewest crossings, then straighten. */
function arrange(rows, width) {
  const sweep = (order, neighbours, reorder) => {
    for (const row of order) {
      for (const box of row) {
        const others = neighbours(box);
        box.wish = others.length ? others.reduce((sum, other) => sum + other.x, 0) / others.length : box.x;
      }
      if (reorder) row.sort((a, b) => a.wish - b.wish);
      spread(row, width);
    }
  };
  rows.flat().forEach(box => (box.x = width / 2));
  sweep(rows, () => [], false);
  let fewest = Infinity, best;
  for (let pass = 0; pass < 16 && fewest; pass++) {
    if (pass % 2) sweep(rows, box => [...box.up], true);
    else sweep([...rows].reverse(), box => [...box.down], true);
    const count = crossings(rows);
    if (count < fewest) [fewest, best] = [count, new Map(rows.flat().map(box => [box, box.x]))];
  }
  best.forEach((x, box) => (box.x = x));
  rows.forEach(row => row.sort((a, b) => a.x - b.x));
  for (let pass = 0; pass < 12; pass++) sweep(rows, box => [...box.up, ...box.down], false);
}

/** Lays out one group from `top` down. Sets each node's x (centre) and y (top); adds its edges to `drawn`. */
function layOutGroup(nodes, edges, width, top, drawn) {
  const members = new Set(nodes), above = new Map(nodes.map(node => [node, []]));
  const below = new Map(nodes.map(node => [node, edges.get(node).filter(other => members.has(other))]));
  for (const node of nodes) for (const other of below.get(node)) above.get(other).push(node);
  const parts = connectedParts(nodes, below, above).map(part => {
    const { rows, routes } = makeRows(part, below, assignRows(part, below, above, width));
    arrange(rows, width);
    const boxes = rows.flat(), left = Math.min(...boxes.map(box => box.x - box.width / 2));
    const right = Math.max(...boxes.map(box => box.x + box.width / 2));
    return { boxes, routes, left, width: right - left, height: rows.length * (NODE_HEIGHT + ROW_GAP) - ROW_GAP };
  });
  let x = 0, y = top, bottom = top, right = 0;
  for (const part of parts.sort((a, b) => b.height - a.height)) {
    if (x && x + part.width > width) [x, y] = [0, bottom + PART_GAP];
    for (const box of part.boxes) {
      Object.assign(box, { x: box.x - part.left + x, y: y + box.row * (NODE_HEIGHT + ROW_GAP) });
      if (box.node) Object.assign(box.node, { x: box.x, y: box.y });
    }
    drawn.push(...part.routes);
    right = Math.max(right, x + part.width);
    x += part.width + PART_GAP;
    bottom = Math.max(bottom, y + part.height);
  }
  return { bottom, right };
}

/** An SVG path from the foot of the first box, through the lanes, to the head of the last. */
function pathThrough(boxes) {
  let path = `M${boxes[0].x},${boxes[0].y + NODE_HEIGHT}`;
  boxes.slice(1).forEach((box, i) => {
    const foot = boxes[i].y + NODE_HEIGHT, bend = Math.max(Math.min((box.y - foot) / 2, 120), ROW_GAP / 2);
    path += `${i ? `V${foot}` : ""}C${boxes[i].x},${foot + bend} ${box.x},${box.y - bend} ${box.x},${box.y}`;
  });
  return path;
}
