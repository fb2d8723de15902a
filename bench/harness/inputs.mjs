const ARRAYS = {
  complex128: Float64Array,
  complex64: Float32Array,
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

/** How many numbers make an element. */
export const widthOf = (dtype) => (dtype.startsWith('complex') ? 2 : 1);

/** Mirrors each matrix's lower triangle, and adds `shift` to its diagonal. */
function symmetrize(values, n, shift) {
  for (let start = 0; start < values.length; start += n * n) {
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < i; j++) values[start + j * n + i] = values[start + i * n + j];
      values[start + i * n + i] += shift;
    }
  }
}

/**
 * Gives each of a row's inputs `values`, uniform over its `range`: with a share of `gaps`, sorted,
 * or as matrices of the `form` 'symmetric' or 'definite'.
 */
export function makeInputs(row) {
  return row.inputs.map(({ shape, dtype, range, gaps, isSorted, form }, index) => {
    const [low, high] = range ?? RANGES[dtype] ?? [-1, 1];
    const random = seededRandom(index);
    const values = new ARRAYS[dtype](sizeOf(shape) * widthOf(dtype));
    for (let i = 0; i < values.length; i++) values[i] = low + (high - low) * random();
    if (gaps) for (let i = 0; i < values.length; i++) if (random() < gaps) values[i] = Number.NaN;
    if (isSorted) values.sort();
    if (form) symmetrize(values, shape.at(-1), form === 'definite' ? shape.at(-1) + 1 : 0);
    return { shape, dtype, values: dtype === 'fp16' ? values.map(toHalfGrid) : values };
  });
}
