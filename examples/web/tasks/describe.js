import { Tensor } from './library.js';

const MOST_CELLS = 256;

/** Statistics of the finite elements, or undefined if there are none. */
function statistics(finite) {
  if (finite.size === 0) return undefined;
  // Taken before any conversion, so that 64-bit integers stay exact.
  const [min, max] = [finite.min().item(), finite.max().item()];
  // Dividing by a power of two loses nothing, and keeps sums and squares from overflowing.
  const largest = Math.max(-Number(min), Number(max)) || 1;
  const unit = 2 ** Math.min(Math.floor(Math.log2(largest)), 1023);
  const scaled = finite.to('fp64').div(unit);
  return { min, max, unit, mean: scaled.mean().item() * unit, std: scaled.std().item() * unit };
}

/** Whether each block of a matrix of booleans, of the size `steps`, has one that is true. */
function anyInBlocks(mask, steps) {
  const counts = mask.shape.map((size, axis) => Math.ceil(size / steps[axis]));
  const padded = Tensor.zeros([counts[0] * steps[0], counts[1] * steps[1]], 'bool');
  padded.slice(...mask.shape.map((stop) => ({ stop }))).assign(mask);
  return padded.reshape([counts[0], steps[0], counts[1], steps[1]]).any([1, 3]);
}

/**
 * Levels from 0 to 1, with the leading axes stacked as rows. A cell shows the first element of its
 * block, unless the block has a NaN or an infinity, which a sample must not miss.
 */
function heatMap(tensor, { min = 0, max = 0, unit = 1 } = {}) {
  const matrix = tensor.reshape([-1, tensor.shape.at(-1) ?? 1]);
  const steps = matrix.shape.map((size) => Math.ceil(size / MOST_CELLS));
  const cells = matrix.slice(...steps.map((step) => ({ step }))).to('fp64');
  const [low, high] = [Number(min) / unit, Number(max) / unit];
  const offsets = cells.div(unit).sub(low);
  const levels = (high > low ? offsets.div(high - low) : offsets.add(0.5))
    .maskedFill(anyInBlocks(matrix.isFinite().logicalNot(), steps), Infinity)
    .maskedFill(anyInBlocks(matrix.isNaN(), steps), NaN);
  return { shape: cells.shape, fullShape: matrix.shape, levels: levels.toTypedArray() };
}

/** All that the payload panel shows of a tensor, as plain data. */
export function describe(tensor) {
  const { shape, dtype, size, byteSize } = tensor;
  const layout = { shape, dtype, size, byteSize };
  if (size === 0) return layout;
  const finite = tensor.maskedSelect(tensor.isFinite());
  const nans = tensor.isNaN().sum().item();
  const stats = statistics(finite);
  const infinities = size - finite.size - nans;
  return { ...layout, nans, infinities, stats, map: heatMap(tensor, stats) };
}
