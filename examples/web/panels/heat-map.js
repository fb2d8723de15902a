import { formatNumber } from '../lib/format.js';

// Lightness rises steadily, so the order reads without colour vision.
const RAMP = [
  [28, 20, 58],
  [104, 36, 104],
  [196, 68, 62],
  [243, 150, 62],
  [253, 238, 184],
];
const NAN = [42, 196, 212];
const INFINITE = [150, 154, 160];
const MOST_ENLARGED = 50;

function colourOf(level) {
  if (!Number.isFinite(level)) return Number.isNaN(level) ? NAN : INFINITE;
  const position = level * (RAMP.length - 1);
  const stop = Math.min(Math.floor(position), RAMP.length - 2);
  return RAMP[stop].map((from, c) => from + (RAMP[stop + 1][c] - from) * (position - stop));
}

/** One cell of a large map is too small to notice, so a few NaNs or infinities are drawn larger. */
function enlargeRare(context, { shape: [height, width], levels }) {
  const rare = [...levels.keys()].filter((i) => !Number.isFinite(levels[i]));
  if (rare.length > MOST_ENLARGED) return;
  const [across, down] = [width, height].map((cells) => Math.floor(cells / 80));
  for (const i of rare) {
    context.fillStyle = `rgb(${colourOf(levels[i])})`;
    context.fillRect(
      (i % width) - across,
      Math.floor(i / width) - down,
      2 * across + 1,
      2 * down + 1,
    );
  }
}

function caption({ shape, map, nans, infinities }) {
  const size = (sizes) => sizes.map((n) => formatNumber(n)).join(' × ');
  const isSampled = size(map.shape) !== size(map.fullShape);
  return [
    shape.length > 2 && `The leading axes are stacked as rows, giving ${size(map.fullShape)}.`,
    isSampled &&
      `An even sample of ${size(map.shape)} is shown, which misses no NaN or infinity; the statistics are not sampled.`,
    nans > 0 && 'NaN is cyan.',
    infinities > 0 && 'Infinities are grey.',
    nans + infinities > 0 && 'The statistics cover only finite elements.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function drawHeatMap(figure, description) {
  const { map, stats } = description;
  figure.hidden = !map;
  if (!map) return;

  const [height, width] = map.shape;
  const image = new ImageData(width, height);
  for (const [i, level] of map.levels.entries()) image.data.set([...colourOf(level), 255], 4 * i);
  const canvas = Object.assign(figure.querySelector('canvas'), { width, height });
  const context = canvas.getContext('2d');
  context.putImageData(image, 0, 0);
  enlargeRare(context, map);

  const scale = figure.querySelector('.scale');
  scale.hidden = !stats;
  if (stats) {
    const [low, ramp, high] = scale.children;
    low.textContent = formatNumber(Number(stats.min), 3);
    high.textContent = formatNumber(Number(stats.max), 3);
    ramp.style.background = `linear-gradient(to right, ${RAMP.map((rgb) => `rgb(${rgb})`)})`;
  }
  figure.querySelector('figcaption').textContent = caption(description);
}
