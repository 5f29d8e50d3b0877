// An execution as SVG, at the places that Graphviz chose (see graph_layouts.h).
const GRAPH_MARGIN = 8;
const ROW_PADDING = 12;  // the margins that graph_dot.cpp gives a row, in points
const ARROW = 9;
const SMALLEST_SCALE = 0.8;  // past this a graph scrolls
const CHARACTER_WIDTH = 0.61;  // of a monospace font, in ems

// The layout was measured with some other machine's font, so a text shrinks if it must.
function fittedText(text, attributes, size, room) {
  const fitted = Math.min(size, room / (CHARACTER_WIDTH * [...text].length));
  return shape("text", { ...attributes, "font-size": fitted.toFixed(1) }, text);
}

// Each thread's box, and each event's row in it. A heading has one line, and a row has two.
function placeRows(events, boxOf) {
  const names = [...new Set(events.map(([thread]) => thread))];
  const threads = names.map((name, at) => {
    const box = boxOf(`t${at}`);
    const count = events.filter(([thread]) => thread === name).length;
    const line = (box.height - ROW_PADDING * (count + 1)) / (2 * count + 1);
    return { ...box, name, column: at, heading: line + ROW_PADDING, row: 2 * line + ROW_PADDING, used: 0 };
  });
  const rows = events.map(([name, text, effect]) => {
    const thread = threads[names.indexOf(name)];
    return { thread, text, effect, top: thread.top + thread.heading + thread.row * thread.used++, ends: { 1: [], "-1": [] } };
  });
  return { threads, rows };
}

// Graphviz joins all of a row's edges at one point, where it is not clear whose an arrowhead is.
function spreadEnds({ thread, top, ends }) {
  for (const side of [1, -1]) {
    ends[side].sort((a, b) => a.label.y - b.label.y).forEach((end, at) => {
      const y = top + (thread.row * (at + 1)) / (ends[side].length + 1);
      end.tip = { x: thread.x + (side * thread.width) / 2, y };
      const shift = y - end.points[0].y;
      end.points[0] = { x: end.tip.x + side * ARROW, y };
      end.points[1] = { x: end.points[1].x + side * ARROW, y: end.points[1].y + shift };
    });
  }
}

// Its points run from the row to the label.
function drawHalf({ tip, points, isTarget }) {
  const pairs = points.map(({ x, y }) => `${x},${y}`);
  const [base] = points;
  return [
    shape("path", { d: `M${isTarget ? base.x : tip.x},${tip.y} L${pairs[0]} C${pairs.slice(1).join(" ")}` }),
    isTarget && shape("polygon", { points: `${tip.x},${tip.y} ${base.x},${base.y - 4.5} ${base.x},${base.y + 4.5}` }),
  ];
}

const edgeClass = (relation, isMarked) =>
  `edge ${isMarked ? "cycle" : { "synchronizes-with": "sync", "reads-from": "read" }[relation] ?? "other"}`;
const frame = ({ left, top, width, height }, attributes) => shape("rect", { x: left, y: top, width, height, ...attributes });

function drawGraph({ events, edges }, layout) {
  const [width, height] = layout.size;
  const boxOf = (name) => {
    const [x, up, across, down] = layout[name];
    return { x, y: height - up, width: across, height: down, left: x - across / 2, top: height - up - down / 2 };
  };
  const pointsOf = (name) => layout[name].flatMap((x, at, all) => (at % 2 ? [] : [{ x, y: height - all[at + 1] }]));
  const { threads, rows } = placeRows(events, boxOf);

  const arrows = edges.flatMap(([from, to, relation, isMarked], at) => {
    if (!layout[`r${at}`]) return [];
    const label = boxOf(`r${at}`);
    const direction = Math.sign(rows[to].thread.column - rows[from].thread.column);
    const first = { label, points: pointsOf(`r${at}_1`), isTarget: direction < 0 };
    const second = { label, points: pointsOf(`r${at}_2`), isTarget: direction >= 0 };
    if (direction) second.points.reverse();
    rows[direction < 0 ? to : from].ends[1].push(first);
    rows[direction < 0 ? from : to].ends[direction ? -1 : 1].push(second);
    if (isMarked) rows[from].isMarked = rows[to].isMarked = true;
    return [{ label, relation, isMarked, halves: [first, second] }];
  }).sort((a, b) => a.isMarked - b.isMarked);
  rows.forEach(spreadEnds);

  const drawRow = ({ thread, top, text, effect, isMarked }) => {
    const line = (words, offset, style) =>
      fittedText(words, { x: thread.left + 9, y: top + thread.row / 2 + offset, class: style }, 12.5, thread.width - 16);
    return [
      isMarked && frame({ left: thread.left + 1, top, width: thread.width - 2, height: thread.row - 1 }, { class: "marked" }),
      shape("path", { class: "rule", d: `M${thread.left},${top} h${thread.width}` }),
      effect ? [line(text, -8), line(effect, 8, "effect")] : line(text, 0),
    ];
  };
  const size = { width: width + 2 * GRAPH_MARGIN, height: height + 2 * GRAPH_MARGIN };
  return shape("svg", { ...size, class: "graph", style: `min-width: ${SMALLEST_SCALE * size.width}px`,
    viewBox: `${-GRAPH_MARGIN} ${-GRAPH_MARGIN} ${size.width} ${size.height}`, role: "img" },
    shape("title", {}, edgeSentences({ events, edges }).join("\n")),
    arrows.map(({ relation, isMarked, halves }) => shape("g", { class: edgeClass(relation, isMarked) }, halves.map(drawHalf))),
    threads.map((thread) => [frame(thread, { class: "thread", rx: 6 }),
      fittedText(thread.name, { x: thread.x, y: thread.top + thread.heading / 2, class: "heading" }, 13, thread.width - 8)]),
    rows.map(drawRow),
    arrows.map(({ label, relation, isMarked }) => shape("g", { class: `label ${edgeClass(relation, isMarked)}` },
      frame(label, { rx: 9 }), fittedText(relation, { x: label.x, y: label.y }, 11.5, label.width - 8))));
}

function edgeSentences({ events, edges }) {
  const event = (at) => events[at][1].split(": ")[0];
  return edges.map(([from, to, relation, isMarked]) => `${event(from)} → ${event(to)}: ${relation}${isMarked ? " (marked)" : ""}`);
}

function graphKey({ edges }) {
  const sample = (style) => shape("svg", { width: 34, height: 10, "aria-hidden": "true" }, shape("g", { class: style },
    shape("path", { d: "M0,5 h26" }), shape("polygon", { points: "34,5 25,0.5 25,9.5" })));
  const marked = edges.filter((edge) => edge[3]);
  const isRace = marked.some(([, , relation]) => relation === "data-race");
  const drawn = edges.filter(([, , relation, isMarked]) => isMarked || relation !== "program-order");
  const isAlwaysMarked = (relation) => drawn.every((edge) => edge[2] !== relation || edge[3]);
  const entry = (picture, term, meaning) => element("li", {}, picture, element("span", {}, element("b", {}, term), meaning && `: ${meaning}`));
  return element("ul", { class: "key", "aria-label": "Key" },
    marked.length && entry(sample("edge cycle"), "Thick and red", isRace ? "the race" : "the edges that rule this outcome out"),
    entry(element("span", { "aria-hidden": "true" }, "↓"), "Each box is a thread", "its events are in program order, from the top down"),
    [...new Set(drawn.map(([, , relation]) => relation))].map((relation) =>
      entry(sample(edgeClass(relation, isAlwaysMarked(relation))), relation, RELATIONS.get(relation))));
}

function execution(graph, layout) {
  if (!graph.events.length) return [];
  if (layout) return [scroller("The execution as a graph", drawGraph(graph, layout)), graphKey(graph)];
  const events = graph.events.map((event) => present(event).join("   "));
  return [
    remark("This graph is not drawn: it is too large, or Graphviz's dot could not lay it out when the report was written."),
    scroller("The execution", element("pre", {}, [...events, "", ...edgeSentences(graph)].join("\n"))),
  ];
}
