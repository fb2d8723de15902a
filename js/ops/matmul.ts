// The matrix product.
import { compute } from '../engine/call.ts';
import { WIDTHS } from '../engine/dtypes.ts';
import { wasm } from '../engine/runtime.ts';
import { isReadInParts, read } from '../engine/staging.ts';
import { consume, type Layout, release, View } from '../engine/view.ts';
import { define, definition } from '../op/definition.ts';
import { out, self, tensor } from '../op/parameters.ts';
import { assembling } from './assemble.ts';

/** Of a matrix outside the heap: a block this large is still in the cache when it is multiplied. */
const BLOCK_BYTES = 2 ** 18;
// With fewer rows or longer ones, the engine could add in another order than for the whole matrix.
const FEWEST_ROWS = 16;
const LONGEST_ROW = 8192;

const multiply = (result: number, a: View, b: View) => wasm.syn_matmul(read(a), read(b), result);

// A vector uses each element of a matrix once, so copying all of it first would triple the traffic.
function countBlocks({ shape, strides, dtype }: Layout, vector: Layout): number {
  const depth = shape[1];
  const isByVector = vector.shape.length < 3 && vector.shape[0] === depth && vector.size === depth;
  return isByVector && shape.length === 2 && strides[1] === 1 && depth <= LONGEST_ROW
    ? Math.floor(shape[0] / Math.max(BLOCK_BYTES / WIDTHS[dtype] / depth, FEWEST_ROWS))
    : 0;
}

function inBlocks(
  op: string,
  { storage, layout }: View,
  vector: View,
  count: number,
  target?: View,
) {
  const [rows, depth] = layout.shape;
  const parts: View[] = [];
  try {
    for (let row = 0; count; count--) {
      const height = Math.floor((rows - row) / count);
      const offset = layout.offset + row * layout.strides[0];
      const own = { ...layout, shape: [height, depth], offset, size: height * depth };
      parts.push(
        consume(new View(storage, own), (block) => compute(op, multiply, [block, vector])),
      );
      row += height;
    }
    return assembling.concat.run(op, [parts, 0], target);
  } finally {
    parts.forEach(release);
  }
}

export const products = define({
  matmul: definition('computes', [self, tensor('other'), out], (op, [a, b], target) => {
    const count = isReadInParts(a.storage) ? countBlocks(a.layout, b.layout) : 0;
    return count > 1 ? inBlocks(op, a, b, count, target) : compute(op, multiply, [a, b], target);
  }),
});
