// The ops of quantized matrices. To an op, such a matrix is the view of its blocks.
import {
  adopt,
  blank,
  call,
  check,
  computes,
  define,
  definition,
  fail,
  indices,
  integers,
  kind,
  read,
  show,
  wordsOf,
} from '../core.ts';
import { packQuantized } from '../engine/abi.ts';
import type { Storage } from '../engine/storage.ts';
import type { View } from '../engine/view.ts';
import { FORMATS } from './formats.ts';
import { nn } from './module.ts';

interface Blocking {
  format: number;
  rows: number;
  cols: number;
}

/** The storages that hold blocks, with what they are blocks of. */
export const blockings = new WeakMap<Storage, Blocking>();

/** Inside a call: the address of a `syn_quantized`. */
export function readQuantized(blocks: View): number {
  return integers(
    packQuantized({
      blocks: wordsOf(read(blocks)),
      ...(blockings.get(blocks.storage) as Blocking),
    }),
  );
}

/** Runs a function that fills a `syn_quantized`, which starts with its tensor. */
function blocksFrom(op: string, blocking: Blocking, invoke: (result: number) => number): View {
  const blocks = call(op, () => {
    const result = integers(packQuantized({ blocks: wordsOf(blank()), ...blocking }));
    check(op, invoke(result));
    return adopt(result);
  });
  blockings.set(blocks.storage, blocking);
  return blocks;
}

const formatChoice = kind.choice('format', FORMATS);

export const weights = define({
  quantize: definition(
    'computes',
    [kind.tensor('weight'), formatChoice],
    (op, [weight, format]) => {
      const [rows, cols] = weight.layout.shape;
      return blocksFrom(op, { format, rows, cols }, (result) =>
        nn().syn_quantize(read(weight), format, result),
      );
    },
  ),
  fromBytes: definition(
    'computes',
    [kind.tensor('bytes'), kind.shape(), formatChoice],
    (op, [bytes, shape, format]) => {
      if (shape.length !== 2) fail('shape', op, `the shape must be [out, in], not ${show(shape)}`);
      const [rows, cols] = shape;
      return blocksFrom(op, { format, rows, cols }, (result) =>
        nn().syn_quantized_from_bytes(read(bytes), rows, cols, format, result),
      );
    },
  ),
  dequantize: computes([kind.self], (result, blocks) =>
    nn().syn_dequantize(readQuantized(blocks), 0, result),
  ),
  take: computes([kind.self, indices('rows')], (result, blocks, rows) =>
    nn().syn_dequantize(readQuantized(blocks), read(rows), result),
  ),
  toBytes: computes([kind.self], (result, blocks) =>
    nn().syn_quantized_to_bytes(readQuantized(blocks), result),
  ),
});
