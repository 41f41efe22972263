"use strict";

// Turns a layer's packed values into numbers, ranges, colours and text.

const GREY = "#b0b0b0";

function unpack(layer) {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const numbers = (text) =>
    Float64Array.from(new Float32Array(bytes(text).buffer), (v) => layer.centre + layer.scale * v);
  if (layer.groups) return { ...layer, values: bytes(layer.values) };
  return { ...layer, values: numbers(layer.values), curve: layer.curve && numbers(layer.curve) };
}

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

// The bulk's range, grown to take in those of `others` that would not shrink it to a speck.
function reach(bulk, others) {
  const [low, high] = extent(bulk);
  return extent([low, high, ...others.filter((v) => v >= 2 * low - high && v <= 2 * high - low)]);
}

// With enough digits to tell apart values that differ by `step`.
function written(value, step) {
  if (Number.isNaN(value)) return "missing";
  const rounded = Math.round(value / step) * step;
  if (rounded === 0) return "0";
  const digits = Math.floor(Math.log10(Math.abs(rounded))) - Math.floor(Math.log10(step)) + 1;
  const short = Number(rounded.toPrecision(Math.min(Math.max(digits, 1), 15)));
  return Math.abs(short) >= 1e11 ? short.toExponential() : String(short);
}

function amount(layer, value) {
  return written(value, 10 ** Math.floor(Math.log10(layer.scale) - 4));
}

function cell(layer, row) {
  return layer.groups ? layer.groups[layer.values[row]][0] : amount(layer, layer.values[row]);
}

function ticks([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: count + 1 }, (_, i) => (first + i) * step)
    .filter((value) => value <= high)
    .map((value) => [value, written(value, step)]);
}

function element(tag, text, background) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (background) made.style.background = background;
  return made;
}

function swatch(name, color) {
  const entry = element("span", name);
  entry.prepend(element("i", "", color));
  return entry;
}

// Each row's colour, and the legend. The range of a ramp is that of the rows in `bulk`.
function colouring(layer, ramp, bulk) {
  const title = element("b", layer.name);
  if (layer.groups) {
    return {
      of: (row) => layer.groups[layer.values[row]][1],
      legend: [title, ...layer.groups.map(([name, color]) => swatch(name, color))],
    };
  }
  const [low, high] = extent(bulk.map((row) => layer.values[row]));
  const bar = swatch("", `linear-gradient(to right, ${ramp})`);
  bar.firstChild.className = "ramp";
  const [from, to] = [low, high].map((value) => element("span", amount(layer, value)));
  const missing = layer.values.some(Number.isNaN) ? [swatch("missing", GREY)] : [];
  const share = (row) => Math.min(Math.max((layer.values[row] - low) / (high - low || 1), 0), 1);
  return {
    of: (row) => ramp[Math.round(share(row) * (ramp.length - 1))] ?? GREY,
    legend: [title, from, bar, to, ...missing],
  };
}
