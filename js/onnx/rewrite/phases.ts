// The phase of a spectrum. ONNX has no atan2, and what exporters write in its place gives -π, not π, on
// the negative real axis. Other engines' rounding errors keep a real bin off that axis, but ours is exact.
import type { Node, Operator, Value } from '../graph/graph.ts';
import { eitherWay, producerOf, scalarOf } from './match.ts';
import type { Rewrites } from './rewrite.ts';

const PICKS = ['Gather', 'Slice', 'Squeeze', 'Transpose', 'Reshape'];

function isOfSpectrum(value: Value | undefined): boolean {
  let source = value;
  while (producerOf(source, ...PICKS)) source = source?.producer?.inputs[0];
  return !!producerOf(source, 'STFT', 'DFT');
}

const isPi = (value: Value | undefined) =>
  Math.fround(scalarOf(value) ?? 0) === Math.fround(Math.PI);

function comparesToZero(
  condition: Value | undefined,
  op: string,
  value: Value | undefined,
): boolean {
  const [left, right] = producerOf(condition, op)?.inputs ?? [];
  return left === value && scalarOf(right) === 0;
}

// Adding zero turns -0 into 0.
const operator: Operator = ([im, re]) => im.add(0).atan2(re);

/** `re < 0 ? (im > 0 ? angle + π : angle - π) : angle`, where `angle` is `atan(im / re)`. */
function phaseOf({ inputs: [isLeft, turned, angle] }: Node) {
  const [im, re] = producerOf(producerOf(angle, 'Atan')?.inputs[0], 'Div')?.inputs ?? [];
  const [isAbove, above, below] = producerOf(turned, 'Where')?.inputs ?? [];
  const [minuend, subtrahend] = producerOf(below, 'Sub')?.inputs ?? [];
  const isPhase =
    isOfSpectrum(im) &&
    comparesToZero(isLeft, 'Less', re) &&
    comparesToZero(isAbove, 'Greater', im) &&
    eitherWay(producerOf(above, 'Add'), (a, b) => (a === angle && isPi(b)) || undefined) &&
    minuend === angle &&
    isPi(subtrahend);
  return isPhase ? { op: 'Atan2', inputs: [im, re], operator } : undefined;
}

export const phases: Rewrites = { Where: phaseOf };
