// Operators that run a graph of their own.
import { scope, Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Context, Datum, Graph, Operators, Value } from '../../graph/graph.ts';
import { invalid, refuse, required } from '../../refuse.ts';
import { axisIn, dispose, int64s, numberOf, twinOf } from '../../values.ts';

/** What no steps give: only the body's declaration tells its dtype and shape. */
function noSteps({ name, type }: Value, axis: number): Tensor {
  const shape = (type?.shape ?? []).map((size) => (typeof size === 'number' ? size : 0));
  shape.splice(axisIn(axis, shape.length + 1), 0, 0);
  return Tensor.zeros(
    shape,
    type?.dtype ?? refuse(`a loop of no steps with the untyped '${name}'`),
  );
}

/** A scope remembers even the handles that are disposed, so a long loop must not run in one. */
const STEPS_IN_SCOPE = 32;

/**
 * Calls a body for as long as `argumentsAt` gives it arguments. Its first results are the next state,
 * and the others are gathered, a list for each.
 */
function iterate(
  body: Graph,
  { call }: Context,
  initial: readonly Datum[],
  argumentsAt: (step: number, state: Datum[]) => Datum[] | false,
): [state: Datum[], gathered: Tensor[][]] {
  if (body.outputs.length < initial.length)
    invalid(`the body gives ${body.outputs.length} values, and must carry ${initial.length}`);
  let state = initial.map(twinOf);
  const gathered = body.outputs.slice(state.length).map((): Tensor[] => []);
  let isOver = false;
  for (let step = 0; !isOver; ) {
    scope(() => {
      const start = step;
      for (; step < start + STEPS_IN_SCOPE; step++) {
        const args = argumentsAt(step, state);
        isOver = !args;
        if (!args) break;
        const results = call(body, args);
        args.forEach(dispose);
        state = results.splice(0, state.length);
        for (const [i, list] of gathered.entries()) list.push(results[i] as Tensor);
      }
      return [state, gathered.map((list) => list.slice(start))];
    });
  }
  return [state, gathered];
}

const stacked = (steps: Tensor[], declared: Value, axis = 0) =>
  steps.length ? Tensor.stack(steps, axis) : noSteps(declared, axis);

/** The inputs of a scan: its first state, and those that it goes along. */
function partsOf(inputs: Tensor[], { num_scan_inputs }: Attributes): Tensor[][] {
  const count = required(num_scan_inputs, 'num_scan_inputs');
  if (count < 1 || count > inputs.length)
    invalid(`cannot scan ${count} of ${inputs.length} inputs`);
  return [inputs.slice(0, -count), inputs.slice(-count)];
}

function commonLength(lengths: readonly number[]): number {
  if (new Set(lengths).size > 1) invalid(`the inputs have different lengths: [${lengths}]`);
  return lengths[0];
}

function scan(inputs: Tensor[], attributes: Attributes, context: Context): Tensor[] {
  const { scan_input_axes, scan_input_directions, scan_output_axes, scan_output_directions } =
    attributes;
  const body = required(attributes.body, 'body');
  const [initial, scanned] = partsOf(inputs, attributes);
  const lines = scanned.map((x, i) => {
    const along = axisIn(scan_input_axes?.[i] ?? 0, x.ndim);
    const line = x.permute([along, ...[...x.shape.keys()].filter((axis) => axis !== along)]);
    return scan_input_directions?.[i] ? line.flip(0) : line;
  });
  const length = commonLength(lines.map(({ shape }) => shape[0]));
  const [final, gathered] = iterate(
    body,
    context,
    initial,
    (step, state) => step < length && [...state, ...lines.map((line) => line.slice(step))],
  );
  const outputs = gathered.map((steps, i) => {
    if (scan_output_directions?.[i]) steps.reverse();
    return stacked(steps, body.outputs[final.length + i], scan_output_axes?.[i]);
  });
  return [...(final as Tensor[]), ...outputs];
}

/** Opset 8 scans each item of a batch, for its own length, and pads what it gathers. */
function scanBatch([lengths, ...inputs]: Tensor[], attributes: Attributes, context: Context) {
  const [initial, scanned] = partsOf(inputs, attributes);
  const batch = commonLength(inputs.map(({ shape }) => shape[0])) || refuse('an empty batch');
  const longest = commonLength(scanned.map(({ shape }) => shape[1]));
  const forItem = { ...attributes, scan_input_directions: attributes.directions };
  const items: Tensor[][] = [];
  for (let item = 0; item < batch; item++) {
    const stop = numberOf(lengths?.slice(item), longest);
    if (stop < 0 || stop > longest) invalid(`a length of ${stop} is not from 0 to ${longest}`);
    const own = [
      ...initial.map((x) => x.slice(item)),
      ...scanned.map((x) => x.slice(item, { stop })),
    ];
    const padded = (y: Tensor) => y.pad(y.shape.map((_, axis) => [0, axis ? 0 : longest - stop]));
    items.push(scan(own, forItem, context).map((y, i) => (i < initial.length ? y : padded(y))));
  }
  return items[0].map((_, i) => Tensor.stack(items.map((results) => results[i])));
}

export const control: Operators<Datum[]> = {
  If: ([condition], { then_branch, else_branch }, { call }) =>
    call(required(numberOf(condition as Tensor) ? then_branch : else_branch, 'a branch'), []),
  Loop([trips, condition, ...initial], attributes, context) {
    const body = required(attributes.body, 'body');
    const limit = numberOf(trips as Tensor, Infinity);
    const [[, ...final], gathered] = iterate(
      body,
      context,
      [condition ?? Tensor.ones([], 'bool'), ...initial],
      (step, state) => step < limit && !!numberOf(state[0] as Tensor) && [int64s(step), ...state],
    );
    const declared = body.outputs.slice(1 + final.length);
    return [...final, ...gathered.map((steps, i) => stacked(steps, declared[i]))];
  },
  Scan: (inputs, attributes, context) =>
    (context.opset < 9 ? scanBatch : scan)(inputs as Tensor[], attributes, context),
  SequenceMap(inputs, { body }, context) {
    const sequences = inputs.filter((input) => Array.isArray(input));
    const length = commonLength(sequences.map((sequence) => sequence.length));
    const itemsAt = (step: number) => inputs.map((x) => twinOf(Array.isArray(x) ? x[step] : x));
    return iterate(
      required(body, 'body'),
      context,
      [],
      (step) => step < length && itemsAt(step),
    )[1];
  },
};
