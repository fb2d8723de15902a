import { fetchDigits } from './digit-data.js';
import { scope, Tensor } from './library.js';
import { crossed, scan, trace } from './scan.js';

const NEIGHBOURS = 10;
// People lean their digits differently, so the drawing is tried at each of these slants.
const SLANTS = [0, -0.12, 0.12, -0.24, 0.24];

let known;

async function loadKnown(signal) {
  const payloads = await fetchDigits(signal);
  const images = Tensor.deserialize(payloads.images).to('fp32').reshape([-1, 64]);
  const labels = Tensor.deserialize(payloads.labels);
  return { images, labels, squares: images.square().sum(1) };
}

/** To each known digit, from the slant that suits it best: |q − k|² = |q|² − 2 q·k + |k|². */
function distancesTo({ images, squares }, points) {
  const queries = Tensor.stack(SLANTS.map((slant) => scan(points, slant)));
  const ownSquares = queries.square().sum(1, { keepDims: true });
  return queries.matmul(images.T).mul(-2).add(squares).add(ownSquares).min(0).sqrt();
}

/** Nearer neighbours count for much more, so that a few close ones beat many distant ones. */
function vote(neighbours) {
  const votes = new Array(10).fill(0);
  for (const { label, distance } of neighbours) votes[label] += (1 + distance) ** -6;
  return votes.indexOf(Math.max(...votes));
}

/** Names the digit in `strokes`, each a list of [x, y] at any scale, with y downwards. */
export async function classify(strokes, { signal }) {
  known ??= await loadKnown(signal).catch((error) => {
    throw new Error(`The digits did not load (${error.message}). Draw to try again.`);
  });
  const { images, labels } = known;
  return scope(() => {
    const start = performance.now();
    const points = trace(strokes);
    const asDrawn = distancesTo(known, points);
    // The people who wrote the known digits cross their sevens, and most visitors do not.
    const asSeven = distancesTo(known, crossed(points)).minimum(asDrawn);
    const distances = Tensor.where(labels.eq(7), asSeven, asDrawn);
    const neighbours = distances
      .neg()
      .topk(NEIGHBOURS)
      .indices.toArray()
      .map((index) => ({
        label: labels.get(index),
        distance: distances.get(index),
        pixels: images.slice(index).toArray(),
      }));
    const pixels = scan(points, 0).toArray();
    return { digit: vote(neighbours), pixels, neighbours, ms: performance.now() - start };
  });
}
