const ARRAYS = {
  fp64: Float64Array,
  fp32: Float32Array,
  // Not every host has a Float16Array.
  fp16: Float32Array,
  int32: Int32Array,
  int8: Int8Array,
  bool: Uint8Array,
};

// Whole sums of two still fit an int8.
const RANGES = { int32: [-1000, 1000], int8: [-63, 63], bool: [0, 2] };

// Within [-2, 2], a half holds these exactly, so that all libraries start from the same values.
const toHalfGrid = (value) => Math.round(value * 1024) / 1024;

export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

/** A linear congruential generator on [0, 1), so that every process sees the same inputs. */
export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Gives each of a row's inputs `values`, uniform over its `range`, with a share of `gaps` or sorted. */
export function makeInputs(row) {
  return row.inputs.map(({ shape, dtype, range, gaps, isSorted }, index) => {
    const [low, high] = range ?? RANGES[dtype] ?? [-1, 1];
    const random = seededRandom(index);
    const values = new ARRAYS[dtype](sizeOf(shape));
    for (let i = 0; i < values.length; i++) values[i] = low + (high - low) * random();
    if (gaps) for (let i = 0; i < values.length; i++) if (random() < gaps) values[i] = Number.NaN;
    if (isSorted) values.sort();
    return { shape, dtype, values: dtype === 'fp16' ? values.map(toHalfGrid) : values };
  });
}
