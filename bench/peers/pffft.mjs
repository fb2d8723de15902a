import { widthOf } from '../harness/inputs.mjs';
import { setupsFor } from '../harness/setups.mjs';

const [REAL, COMPLEX] = [0, 1];
const FORWARD = 0;
const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** It aborts on any length but a multiple of 32 (16 if complex) with no factor above 5. */
function requireLength(n, kind) {
  let rest = n / (kind === REAL ? 32 : 16);
  for (const factor of [2, 3, 5]) while (rest % factor === 0) rest /= factor;
  if (rest !== 1) throw new Error('no transform of this length');
}

/** The bins up to n/2 of a real transform, in which the last one lies beside the first. */
const unpack = ([first, last, ...rest]) => [first, 0, ...rest, last, 0];

export async function load() {
  const { default: start } = await import('@echogarden/pffft-wasm/simd');
  const inPage = { locateFile: (file) => `/modules/@echogarden/pffft-wasm/dist/simd/${file}` };
  const pffft = await start(globalThis.document ? inPage : {});

  // The plan, the work space and the result's memory are made once, and the input is in its heap.
  function prepare(kind, [{ shape, dtype, values }]) {
    if (values.BYTES_PER_ELEMENT !== BYTES) throw new Error('no doubles');
    const n = shape.at(-1);
    requireLength(n, kind);
    const isReal = widthOf(dtype) === 1;
    const spacing = isReal && kind === COMPLEX ? 2 : 1;
    const width = kind === COMPLEX ? 2 * n : n;
    const size = values.length * spacing;
    const plan = pffft._pffft_new_setup(n, kind);
    const blocks = [size, size, width].map((count) => pffft._pffft_aligned_malloc(count * BYTES));
    const [input, output, work] = blocks;
    const floatsAt = (address, count) => new Float32Array(pffft.HEAPF32.buffer, address, count);
    const resident = floatsAt(input, size).fill(0);
    for (let i = 0; i < values.length; i++) resident[i * spacing] = values[i];

    function step() {
      for (let at = 0; at < size * BYTES; at += width * BYTES)
        pffft._pffft_transform_ordered(plan, input + at, output + at, work, FORWARD);
    }
    function binsOf(frame) {
      const bins = Array.from(floatsAt(output + frame * width * BYTES, width));
      if (kind === REAL) return unpack(bins);
      return isReal ? bins.slice(0, n + 2) : bins;
    }
    return {
      step,
      read() {
        step();
        return [Array.from({ length: size / width }, (_, frame) => binsOf(frame)).flat()];
      },
      release() {
        for (const block of blocks) pffft._pffft_aligned_free(block);
        pffft._pffft_destroy_setup(plan);
      },
    };
  }

  // Its real transform cannot take 400 samples, but its complex one can.
  const ops = { fft: { '': COMPLEX }, rfft: { real: REAL, 'as complex': COMPLEX } };
  return {
    details: `${pffft._pffft_simd_size()} lanes`,
    setups: (row) => setupsFor(ops, row, prepare),
  };
}
