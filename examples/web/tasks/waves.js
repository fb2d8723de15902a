import { compile, scope, Tensor } from './library.js';
import { plainStep } from './plain-wave.js';

const SIZE = 256;
// Even, so that the two grids end a frame in the roles in which they began it.
const STEPS = 4;
const MOMENTUM = 0.994;
// Waves that fade towards 0 would become subnormal numbers, which are slow on many processors.
const REST = 1;
const DROP_RADIUS = 9;
// The plain loop rounds to fp32 once for each cell, and the tensors once for each op.
const TOLERANCE = 1e-4;
const [TROUGH, CALM, CREST] = [
  [28, 20, 58],
  [196, 68, 62],
  [253, 238, 184],
];

/** One step of the wave. The new heights overwrite `before`. */
function step(now, before) {
  const next = before.slice('1:-1', '1:-1');
  const around = now
    .slice(':-2', '1:-1')
    .add(now.slice('2:', '1:-1'))
    .add(now.slice('1:-1', ':-2'))
    .add(now.slice('1:-1', '2:'));
  const speed = now.slice('1:-1', '1:-1').sub(next);
  around.mul(0.25).add(speed.mul(MOMENTUM), { out: next });
}

const WAYS = {
  plain: (now, before) => plainStep(now, before, SIZE, MOMENTUM),
  eager: (now, before) => scope(() => step(now, before)),
  compiled: compile(step),
};

const calmWater = () => [0, 1].map(() => new Float32Array(SIZE * SIZE).fill(REST));
let water = calmWater();

/** Raises a smooth hump at `x` and `y`, which go from 0 to 1. The edges stay at rest. */
function drop([x, y]) {
  const [across, down] = [x, y].map((share) => Math.round(share * (SIZE - 1)));
  const first = (centre) => Math.max(1, centre - DROP_RADIUS);
  const last = (centre) => Math.min(SIZE - 2, centre + DROP_RADIUS);
  for (let row = first(down); row <= last(down); row++) {
    for (let column = first(across); column <= last(across); column++) {
      const distance = Math.min(1, Math.hypot(row - down, column - across) / DROP_RADIUS);
      for (const grid of water) grid[row * SIZE + column] += (1 + Math.cos(Math.PI * distance)) / 2;
    }
  }
}

function time(way, [now, before]) {
  const start = performance.now();
  for (let done = 0; done < STEPS; done += 2) {
    way(now, before);
    way(before, now);
  }
  return performance.now() - start;
}

/** Moves the water on in all three ways, from the same start. Only the steps are timed. */
function race() {
  const start = water.map((grid) => Tensor.from(grid, { shape: [SIZE, SIZE] }));
  const [eager, compiled] = [0, 1].map(() => start.map((grid) => grid.clone()));
  const ms = {
    plain: time(WAYS.plain, water),
    eager: time(WAYS.eager, eager),
    compiled: time(WAYS.compiled, compiled),
  };
  if (!compiled[0].equals(eager[0])) throw new Error('The compiled and eager waves differ.');
  // `start` wraps the arrays that the plain loop has just written.
  const difference = compiled[0].sub(start[0]).abs().max().item();
  if (!(difference <= TOLERANCE))
    throw new Error(`The compiled and plain waves differ by ${difference}.`);
  water = compiled.map((grid) => grid.toTypedArray());
  return { steps: STEPS, ms, difference };
}

function paint(heights) {
  const image = new ImageData(SIZE, SIZE);
  const { data } = image;
  for (let i = 0; i < heights.length; i++) {
    const height = 20 * (heights[i] - REST);
    const share = Math.abs(height) / (1 + Math.abs(height));
    const far = height < 0 ? TROUGH : CREST;
    for (let c = 0; c < 3; c++) data[4 * i + c] = CALM[c] + (far[c] - CALM[c]) * share;
    data[4 * i + 3] = 255;
  }
  return image;
}

/** The next picture. It never pauses, so it cannot fall inside one of the benchmark's timings. */
export function waveFrame({ calm, drops, advance }) {
  if (calm) water = calmWater();
  drops.forEach(drop);
  const timing = advance ? scope(race) : undefined;
  return { timing, image: paint(water[0]) };
}
