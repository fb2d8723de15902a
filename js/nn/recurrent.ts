// The recurrent layers. The input's product is one `linear` for all steps, and the op does the rest.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  define,
  definition,
  fail,
  kind,
  read,
  readOptional,
  show,
  Tensor,
} from '../core.ts';
import { Cell } from '../engine/abi.ts';
import { composed, handle, narrowed, widened } from './composed.ts';
import { linear } from './functions.ts';
import { nn } from './module.ts';

const { choice, flag, key, optional, tensor } = kind;

export interface GruOptions {
  /** The first hidden state, as [directions, batch, size]. The default is zeros. */
  hidden?: Tensor | null;
  /** Whether the input and the output are [batch, steps, features]. */
  batchFirst?: boolean;
  /** Runs a single direction from the last step to the first. The output keeps the input's order. */
  reverse?: boolean;
}

export interface LstmOptions extends GruOptions {
  /** The first state of the cells, like `hidden`. */
  cell?: Tensor | null;
}

export interface GruResult {
  /** The hidden state at each step, as [steps, batch, directions * size]. */
  output: Tensor;
  /** The last one, as [directions, batch, size]. */
  hidden: Tensor;
}

export interface LstmResult extends GruResult {
  /** The last state of the cells, like `hidden`. */
  cell: Tensor;
}

const { recur } = define({
  recur: definition(
    'computes',
    [
      tensor('inputs'),
      tensor('state'),
      choice('cell', Cell),
      tensor('weight'),
      optional(tensor('bias')),
    ],
    (op, [inputs, first, cell, weight, bias]) =>
      call(op, () => {
        const [output, state, memo] = [blank(), blank(), blank()];
        check(
          op,
          nn().syn_recur(
            cell,
            read(inputs),
            read(weight),
            readOptional(bias),
            read(first),
            output,
            state,
            memo,
          ),
        );
        return { output: adopt(output), state: adopt(state), memo: adopt(memo) };
      }),
  ),
});

const STATES = { lstm: ['hidden', 'cell'], gru: ['hidden'] };

const parametersOf = (op: keyof typeof Cell) => () =>
  [
    handle('x'),
    handle('weightIh'),
    handle('weightHh'),
    optional(handle('biasIh')),
    optional(handle('biasHh')),
    key(flag('batchFirst'), false),
    key(flag('reverse'), false),
    ...STATES[op].map((name) => key(handle(name))),
  ] as const;

type Weights = readonly [ih: Tensor, hh: Tensor, biasIh?: Tensor, biasHh?: Tensor];

/** The weights of each direction. */
function directionsOf(op: string, weights: Weights): Weights[] {
  const [ih, hh] = weights;
  if (hh.ndim === 2) return [weights];
  const [count] = hh.shape;
  const fits = (each: Tensor | undefined, i: number) =>
    !each || (each.shape[0] === count && each.ndim === (i < 2 ? 3 : 2));
  if ((count !== 1 && count !== 2) || !weights.every(fits))
    fail(
      'shape',
      op,
      `weights ${show(ih.shape)} and ${show(hh.shape)} must be matrices; for both directions, stack each weight and bias with its reverse one`,
    );
  return Array.from(
    { length: count },
    (_, i) => weights.map((each) => each?.slice(i)) as unknown as Weights,
  );
}

function runDirection(op: string, x: Tensor, state: Tensor, weights: Weights, isReversed: boolean) {
  const [ih, hh, biasIh, biasHh] = weights;
  const ordered = (steps: Tensor) => (isReversed ? steps.flip(0) : steps);
  const args = [linear(ordered(x), ih, biasIh), state, op, hh, biasHh];
  const last = apply<Record<'output' | 'state', Tensor>>(recur, undefined, args);
  return { output: ordered(last.output), state: last.state };
}

function run(op: keyof typeof Cell, given: ArrayLike<unknown>): Record<string, Tensor> {
  return composed(
    op,
    given,
    parametersOf(op),
    (input, ih, hh, biasIh, biasHh, isBatchFirst, isReversed, ...firsts) => {
      if (input.ndim !== 3)
        fail(
          'shape',
          op,
          `needs [steps, batch, features], not ${show(input.shape)}; add a batch with unsqueeze(1)`,
        );
      const stepsFirst = (steps: Tensor) => (isBatchFirst ? steps.transpose(0, 1) : steps);
      const x = widened(stepsFirst(input));
      const directions = directionsOf(op, [ih, hh, biasIh, biasHh]);
      if (isReversed && directions.length > 1)
        fail('argument', op, 'reverse is for a single direction, but the weights have two');
      const shape = [directions.length, x.shape[1], hh.shape[hh.ndim - 1]];
      const states = firsts.map((first, i) =>
        !first || `${first.shape}` === `${shape}`
          ? (first ?? Tensor.zeros(shape))
          : fail(
              'shape',
              op,
              `${STATES[op][i]} must be [directions, batch, size], which is ${show(shape)}, not ${show(first.shape)}`,
            ),
      );
      const initial = Tensor.stack(states, 1);
      const runs = directions.map((weights, i) =>
        runDirection(op, x, initial.slice(i), weights, isReversed || i > 0),
      );
      const output =
        runs.length > 1
          ? Tensor.concat(
              runs.map((each) => each.output),
              2,
            )
          : runs[0].output;
      const results: Record<string, Tensor> = {
        output: narrowed(stepsFirst(output).contiguous(), input),
      };
      for (const [i, name] of STATES[op].entries())
        results[name] = narrowed(Tensor.stack(runs.map(({ state }) => state.slice(i))), input);
      return results;
    },
  );
}

/**
 * One layer of PyTorch's LSTM on [steps, batch, features], with its weights as they are saved. For
 * both directions, stack each weight and bias with its `_reverse` one.
 */
export function lstm(
  x: Tensor,
  weightIh: Tensor,
  weightHh: Tensor,
  biasIh?: Tensor | LstmOptions | null,
  biasHh?: Tensor | LstmOptions | null,
  options?: LstmOptions,
): LstmResult {
  const { output, hidden, cell } = run('lstm', arguments);
  return { output, hidden, cell };
}

/** One layer of PyTorch's GRU. Its arguments are as for `lstm`. */
export function gru(
  x: Tensor,
  weightIh: Tensor,
  weightHh: Tensor,
  biasIh?: Tensor | GruOptions | null,
  biasHh?: Tensor | GruOptions | null,
  options?: GruOptions,
): GruResult {
  const { output, hidden } = run('gru', arguments);
  return { output, hidden };
}
