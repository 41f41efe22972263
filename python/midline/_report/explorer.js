// The first picture, in which the reader chooses the colours and the axes.

const INK = "#1a1a1a";
const ALERT = "#d62728";
const MARGIN = { left: 78, right: 16, top: 10, bottom: 48 };

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const layers = data.layers.map(unpack);
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d", { willReadFrequently: true });
const chosen = (id) => layers[byId(id).value];

// Rows past the sample are a finding's. They would skew the picture, so appear only when ringed.
const flagged = new Set(data.outliers);
const sampled = [...Array(data.sampled).keys()];
const inliers = sampled.filter((row) => !flagged.has(row));
const ringed = () => data.marked[byId("mark").value] ?? [];
const visible = () => [...new Set([...sampled, ...ringed()])];

let zoom = null; // the ranges that the reader has dragged out
let view = null; // maps values to pixels and back
let anchor = null; // where a drag began
let still = null; // the picture without the dragged box

function wholeRange(layer) {
  const at = (row) => layer.values[row];
  const [low, high] = reach([...inliers.map(at), ...layer.curve], visible().map(at));
  const pad = 0.04 * (high - low || Math.abs(high) || 1);
  return [low - pad, high + pad];
}

function axis([low, high], from, to) {
  return {
    range: [low, high],
    pixel: (value) => from + ((value - low) / (high - low)) * (to - from),
    value: (pixel) => low + ((pixel - from) / (to - from)) * (high - low),
  };
}

function layOut(across, up, width, height) {
  const sides = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  let ranges = zoom ?? [across, up].map(wholeRange);
  if (across.unit && across.unit === up.unit) {
    // On a map, a degree of latitude is longer than one of longitude.
    const room = [across, up].map((layer, i) => sides[i] / (layer.stretch ?? 1));
    const perPixel = Math.max(...ranges.map(([low, high], i) => (high - low) / room[i]));
    ranges = ranges.map(([low, high], i) =>
      [-1, 1].map((sign) => (low + high + sign * perPixel * room[i]) / 2),
    );
  }
  const x = axis(ranges[0], MARGIN.left, width - MARGIN.right);
  const y = axis(ranges[1], height - MARGIN.bottom, MARGIN.top);
  const place = (row) => [x.pixel(across.values[row]), y.pixel(up.values[row])];
  const within = (value, [low, high]) => value >= low && value <= high;
  const inside = (row) => within(across.values[row], x.range) && within(up.values[row], y.range);
  return { x, y, place, inside, box: [MARGIN.left, MARGIN.top, ...sides] };
}

function stroke(points, color, width) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

function disc([x, y], radius, fill, edge) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: 1.6 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) pen.fill();
  if (edge) pen.stroke();
}

function drawAxes(across, up) {
  const [left, top, width, height] = view.box;
  const bottom = top + height;
  Object.assign(pen, { fillStyle: INK, font: "13px system-ui, sans-serif" });
  Object.assign(pen, { textBaseline: "middle", textAlign: "right" });
  for (const [value, text] of ticks(view.y.range, 8)) {
    const y = view.y.pixel(value);
    stroke([[left - 4, y], [left, y]], INK, 1);
    pen.fillText(text, left - 7, y, left - 26);
  }
  pen.textAlign = "center";
  for (const [value, text] of ticks(view.x.range, Math.max(3, Math.round(width / 90)))) {
    const x = view.x.pixel(value);
    stroke([[x, bottom], [x, bottom + 4]], INK, 1);
    pen.fillText(text, x, bottom + 15);
  }
  stroke([[left, top], [left, bottom], [left + width, bottom]], INK, 1);
  pen.fillText(across.name, left + width / 2, bottom + 36, width);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(up.name, -top - height / 2, 9, height);
  pen.restore();
}

// Whether most rows lie so close to the drawn curve that its stroke would hide small dots.
function hugged(line) {
  const [position, distance] = layers;
  const steps = line.slice(1).map(([x, y], i) => Math.hypot(x - line[i][0], y - line[i][1]));
  const pixelsPerUnit = steps.reduce((sum, step) => sum + step) / position.curve[line.length - 1];
  return distance.centre * pixelsPerUnit < 2;
}

function drawRows(colors, large) {
  const radius = large ? 4.5 : Math.min(Math.max(20 / data.sampled ** 0.25, 1.6), 4.5);
  const rows = visible().filter(view.inside);
  pen.globalAlpha = data.sampled > 2000 ? 0.65 : 0.85;
  for (const row of rows) if (!flagged.has(row)) disc(view.place(row), radius, colors.of(row));
  pen.globalAlpha = 1;
  for (const [x, y] of rows.filter((row) => flagged.has(row)).map(view.place)) {
    for (const tilt of [-3, 3]) stroke([[x - 3, y - tilt], [x + 3, y + tilt]], ALERT, 1.2);
  }
  for (const row of ringed()) disc(view.place(row), radius + 3.5, null, ALERT);
  const beyond = visible().length - rows.length;
  byId("beyond").textContent = beyond ? `Rows out of view: ${beyond.toLocaleString("en")}.` : "";
}

function nameTip({ name: text, color }, [x, y]) {
  const [left, top, width] = view.box;
  const side = x + pen.measureText(text).width + 8 > left + width ? -1 : 1;
  const place = [x + 8 * side, Math.max(y - 8, top + 8)];
  Object.assign(pen, { textAlign: side > 0 ? "left" : "right", fillStyle: color });
  Object.assign(pen, { strokeStyle: "white", lineWidth: 4 });
  pen.strokeText(text, ...place);
  pen.fillText(text, ...place);
}

function draw() {
  const [across, up, color] = ["across", "up", "color"].map(chosen);
  const { clientWidth: width, clientHeight: height } = canvas;
  const density = Math.max(devicePixelRatio, 2); // sharp in print too
  if (!width) return;
  Object.assign(canvas, { width: width * density, height: height * density });
  pen.scale(density, density);
  view = layOut(across, up, width, height);
  drawAxes(across, up);

  pen.beginPath();
  pen.rect(...view.box);
  pen.clip();
  const colors = colouring(color, color.cyclic ? data.cyclicRamp : data.ramp, inliers);
  const points = Array.from(across.curve, (x, i) => [view.x.pixel(x), view.y.pixel(up.curve[i])]);
  const count = points.length / data.lines.length;
  const lines = data.lines.map((_, k) => points.slice(k * count, (k + 1) * count));
  const tight = hugged(lines[0]);
  drawRows(colors, tight);
  if (!tight) for (const line of lines) stroke(line, "white", 4.5);
  const eachLine = (paint) => lines.forEach((line, k) => paint(line, data.lines[k]));
  eachLine((line, look) => stroke(line, look.color, tight ? 1.2 : 2.2));
  eachLine((line, look) => stroke(line.slice(0, look.trunk), INK, tight ? 1.4 : 2.4));
  eachLine((line, look) => look.root && disc(line[0], 4.5, "white", INK));
  eachLine((line, look) => nameTip(look, line.at(-1)));
  byId("legend").replaceChildren(...colors.legend);
}

function pointAt([x, y]) {
  let [nearest, least] = [null, 12];
  for (const row of visible().filter(view.inside)) {
    const [px, py] = view.place(row);
    const gap = Math.hypot(px - x, py - y);
    if (gap < least) [nearest, least] = [row, gap];
  }
  const tip = byId("tip");
  tip.hidden = nearest === null;
  if (tip.hidden) return;
  const told = [...new Set([...layers.slice(0, 3), chosen("color")])];
  const lines = told.map((layer) => `${layer.name}: ${cell(layer, nearest)}`);
  tip.textContent = [data.labels[nearest], ...lines].join("\n");
  tip.style.left = `${x > canvas.clientWidth / 2 ? x - tip.offsetWidth - 12 : x + 12}px`;
  tip.style.top = `${y + 12}px`;
}

const spot = (event) => [event.offsetX, event.offsetY];

canvas.onpointerdown = (event) => {
  anchor = spot(event);
  still = pen.getImageData(0, 0, canvas.width, canvas.height);
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  if (!anchor) return pointAt(spot(event));
  const [[x0, y0], [x1, y1]] = [anchor, spot(event)];
  pen.putImageData(still, 0, 0);
  stroke([[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]], INK, 1);
};
canvas.onpointerup = (event) => {
  if (!anchor) return;
  const ends = spot(event).map((end, i) => [anchor[i], end]);
  const dragged = ends.every(([from, to]) => Math.abs(to - from) > 5);
  zoom = dragged ? [view.x, view.y].map((side, i) => extent(ends[i].map(side.value))) : null;
  anchor = null;
  draw();
  pointAt(spot(event));
};
canvas.onpointercancel = () => (anchor = null);
canvas.onpointerleave = () => (byId("tip").hidden = true);

const opening = { color: data.color, across: data.axes[0], up: data.axes[1] };
for (const [id, first] of Object.entries(opening)) {
  layers.forEach((layer, i) => {
    if (id === "color" || layer.curve) byId(id).add(new Option(layer.name, i, false, i === first));
  });
  byId(id).onchange = () => {
    if (id !== "color") zoom = null;
    draw();
  };
}
byId("mark").onchange = draw;
for (const link of document.querySelectorAll("[data-mark]")) {
  link.onclick = () => {
    [byId("mark").value, zoom] = [link.dataset.mark, null];
    draw();
  };
}
byId("explorer").hidden = false;
draw();
addEventListener("resize", draw);
