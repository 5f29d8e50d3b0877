// An execution as SVG: a column for each thread, in program order, with the forbidden cycle marked.
const BOX_HEIGHT = 42;
const ROW_PITCH = 105;
const COLUMN_GAP = 200;
const CHARACTER_WIDTH = 7.9;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Where the line from a box's centre towards a point leaves the box.
function border(box, width, towards) {
  const dx = towards.x - box.x;
  const dy = towards.y - box.y;
  const scale = Math.min(width / 2 / Math.abs(dx), BOX_HEIGHT / 2 / Math.abs(dy));
  return { x: box.x + dx * scale, y: box.y + dy * scale };
}

// Each further edge between two events bends more, so that none hides another.
function drawEdge(edge, from, to, width, earlier) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const isStep = from.x === to.x && to.y - from.y === ROW_PITCH;
  const bend = from.x === to.x ? (isStep ? 0 : width + 40) + 220 * earlier : 30 + 50 * earlier;
  const control = {
    x: (from.x + to.x) / 2 + ((to.y - from.y) / length) * bend,
    y: (from.y + to.y) / 2 - ((to.x - from.x) / length) * bend,
  };
  const start = border(from, width, control);
  const end = border(to, width, control);
  const angle = (Math.atan2(end.y - control.y, end.x - control.x) * 180) / Math.PI;
  const along = from.x === to.x ? 0.5 : 0.33;
  const label = (axis) =>
    (1 - along) ** 2 * start[axis] + 2 * along * (1 - along) * control[axis] + along ** 2 * end[axis];
  return shape("g", { class: edge.in_cycle ? "edge cycle" : "edge" },
    shape("path", { d: `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}` }),
    shape("polygon", { points: "0,0 -10,-4.5 -10,4.5", transform: `translate(${end.x} ${end.y}) rotate(${angle})` }),
    shape("text", { x: label("x"), y: label("y") }, edge.relation));
}

function drawGraph({ events, edges }) {
  const threads = [...new Set(events.map((event) => event.thread))];
  const width = Math.max(...events.map((event) => event.text.length)) * CHARACTER_WIDTH + 16;
  const centre = (column) => (column + 0.5) * (width + COLUMN_GAP) + COLUMN_GAP / 2;
  const rows = threads.map(() => 0);
  const boxes = events.map((event) => {
    const column = threads.indexOf(event.thread);
    return { x: centre(column), y: 60 + ROW_PITCH * rows[column]++ };
  });

  const size = { width: centre(threads.length) - width / 2, height: 20 + ROW_PITCH * Math.max(...rows) };
  const svg = shape("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, role: "img" },
    shape("title", {}, "The forbidden execution"));
  threads.forEach((thread, column) => svg.append(shape("text", { x: centre(column), y: 15 }, thread)));
  boxes.forEach(({ x, y }, at) => svg.append(
    shape("rect", { x: x - width / 2, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 4 }),
    shape("text", { x, y: y - 9 }, events[at].text),
    shape("text", { x, y: y + 9, class: "muted" }, events[at].effect)));
  const drawn = new Map();
  for (const edge of edges) {
    const pair = `${edge.from} ${edge.to}`;
    const earlier = drawn.get(pair) ?? 0;
    drawn.set(pair, earlier + 1);
    svg.append(drawEdge(edge, boxes[edge.from], boxes[edge.to], width, earlier));
  }
  return svg;
}
