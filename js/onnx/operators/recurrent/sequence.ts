// Runs a cell over a sequence: in one call of nn's layer where that can, or else a step at a time.
import { scope, Tensor } from '../../../core.ts';
import { widened } from '../../../nn/composed.ts';
import { type LstmResult, linear } from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import { choose, invalid } from '../../refuse.ts';
import { areSame, dispose, numbersOf } from '../../values.ts';
import { activationsOf, areUsual } from './activations.ts';
import type { Cell } from './cells.ts';

/** The function that multiplies by some `rows` of one direction's weights, and adds `bias`. */
export type Product = (direction: number, rows: string, bias: Tensor) => (x: Tensor) => Tensor;

const productWith =
  (weights: Tensor): Product =>
  (direction, rows, bias) => {
    const weight = weights.slice(direction, rows);
    return (x) => (x.dtype === 'fp64' ? x.matmul(weight.T).add(bias) : linear(x, weight, bias));
  };

/** For each direction, whether it runs backwards. */
const DIRECTIONS = { forward: [false], reverse: [true], bidirectional: [false, true] };

/** With the steps on the first axis, and the gates in our order. */
interface Sequence {
  readonly cell: Cell;
  readonly attributes: Attributes;
  readonly backwards: readonly boolean[];
  readonly x: Tensor;
  readonly weights: readonly Tensor[];
  readonly biases: readonly Tensor[];
  readonly firsts: readonly Tensor[];
  readonly peepholes: Tensor | undefined;
  /** As a column, unless every sequence is whole. */
  readonly lengths: Tensor | undefined;
}

function requireShapes(shapes: Record<string, [Tensor | undefined, ...number[]]>): void {
  for (const [name, [tensor, ...shape]] of Object.entries(shapes))
    if (tensor && !areSame(tensor.shape, shape))
      invalid(`${name} must have shape [${shape}], not [${tensor.shape}]`);
}

function sequenceOf(
  cell: Cell,
  inputs: Tensor[],
  attributes: Attributes,
  isPacked: boolean,
): Sequence {
  const [given, w, r, b, lengths, hidden, memory, peepholes] = inputs;
  const { direction = 'forward', layout, hidden_size: size = r.shape[2] } = attributes;
  if (given.ndim !== 3) invalid(`X must have three axes, not shape [${given.shape}]`);
  const backwards = choose(DIRECTIONS, 'direction', direction);
  const [x, ...states] = [given, hidden, memory].map(
    (each) => each && widened(layout ? each.transpose(0, 1) : each),
  );
  const [steps, batch, features] = x.shape;
  const [count, width] = [backwards.length, cell.order.length * size];
  requireShapes({
    ...(!isPacked && { W: [w, count, width, features], R: [r, count, width, size] }),
    B: [b, count, 2 * width],
    sequence_lens: [lengths, batch],
    initial_h: [states[0], count, batch, size],
    initial_c: [states[1], count, batch, size],
    P: [peepholes, count, 3 * size],
  });
  const ends = numbersOf(lengths) ?? [];
  if (ends.some((end) => end < 0 || end > steps))
    invalid(`sequence_lens must be from 0 to ${steps}, not [${ends}]`);
  const first = (state?: Tensor) => state ?? Tensor.zeros([count, batch, size], x.dtype);
  return {
    cell,
    attributes,
    backwards,
    x,
    weights: [w, r],
    biases: (b ?? Tensor.zeros([count, 2 * width], x.dtype)).split(2, 1),
    firsts: states.slice(0, cell.states).map(first),
    peepholes,
    lengths: ends.some((end) => end < steps) ? lengths.unsqueeze(1) : undefined,
  };
}

function byLayer(sequence: Sequence): Tensor[] | undefined {
  const { cell, attributes, backwards, x, weights, biases, firsts } = sequence;
  const layer = cell.layerFor(attributes);
  const isUsual = attributes.clip === undefined && areUsual(attributes, cell.activations);
  if (!layer || !isUsual || sequence.peepholes || sequence.lengths || x.dtype === 'fp64')
    return undefined;
  const [hidden, memory] = firsts;
  const options = { reverse: backwards[0], hidden, ...(memory && { cell: memory }) };
  const last = layer(x, weights[0], weights[1], biases[0], biases[1], options) as LstmResult;
  const [count, batch, size] = hidden.shape;
  const output = last.output.reshape([x.shape[0], batch, count, size]).transpose(1, 2);
  return [output, last.hidden, last.cell].slice(0, 1 + cell.states);
}

/** Fills in `output`, which is [steps, batch, size], and gives the last states. */
function runDirection(sequence: Sequence, index: number, products: Product[], output: Tensor) {
  const { cell, attributes, backwards, x, lengths } = sequence;
  const own = (tensors: readonly Tensor[]) => tensors.map((each) => each.slice(index));
  const [ofInput, ofState] = products;
  const [inputBias, stateBias] = own(sequence.biases);
  const advance = cell.stepOf({
    attributes,
    activations: activationsOf(attributes, cell.activations, backwards.length)[index],
    peepholes: sequence.peepholes?.slice(index).split(3),
    size: output.shape[2],
    recurrence: (rows) => ofState(index, rows, stateBias.slice(rows)),
  });
  const inputs = ofInput(index, ':', inputBias)(x);
  const steps = output.size && x.shape[0];
  let states = own(sequence.firsts);
  for (let done = 0; done < steps; done++) {
    const step = backwards[index] ? steps - 1 - done : done;
    const before = states;
    states = scope(() => {
      const next = advance(inputs.slice(step), before);
      const isOver = lengths?.le(step);
      output.slice(step).assign(isOver ? next[0].maskedFill(isOver, 0) : next[0]);
      return isOver ? next.map((state, i) => Tensor.where(isOver, before[i], state)) : next;
    });
    dispose(before);
  }
  return lengths ? states.map((state) => state.maskedFill(lengths.eq(0), 0)) : states;
}

function bySteps(sequence: Sequence, packed?: Product[]): Tensor[] {
  const { backwards, x, weights, firsts } = sequence;
  const products = packed ?? weights.map(productWith);
  const output = Tensor.zeros([x.shape[0], ...firsts[0].shape], x.dtype);
  const lasts = backwards.map((_, i) =>
    scope(() => runDirection(sequence, i, products, output.slice(':', i))),
  );
  return [output, ...firsts.map((_, i) => Tensor.stack(lasts.map((states) => states[i])))];
}

/** The operator, for weights whose gates are in our order. Packed W and R bring their own products. */
export function runCell(
  cell: Cell,
  inputs: Tensor[],
  attributes: Attributes,
  packed?: Product[],
): Tensor[] {
  const sequence = sequenceOf(cell, inputs, attributes, packed !== undefined);
  const [output, ...lasts] = (!packed && byLayer(sequence)) || bySteps(sequence, packed);
  const results = attributes.layout
    ? [output.permute([2, 0, 1, 3]), ...lasts.map((last) => last.transpose(0, 1))]
    : [output, ...lasts];
  return results.map((result) => result.to(inputs[0].dtype));
}
