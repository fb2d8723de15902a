// Turns the steps between attention's two products into one scale and one mask, once shapes are known.
import { Tensor } from '../../core.ts';
import { attention } from '../../nn/index.ts';
import type { Node } from '../graph/graph.ts';
import { attentionWithWeights } from '../kernels/attention.ts';
import { suitsLayers } from '../operators/precision.ts';
import { operandsOf } from '../operators/transformers/attention.ts';
import { areSame, numberOf, numbersOf, productOf } from '../values.ts';

export interface Step {
  readonly node: Node;
  /** Which of its inputs the scores are. */
  readonly place: number;
  /** Whether it is the softmax, or follows that. */
  readonly isAfter: boolean;
}

/** Adding a number this low to a score gives that number, so adding it is as good as writing it. */
const ABSORBING = -1e30;

const fitsIn = ({ shape }: Tensor, whole: readonly number[]) =>
  shape.length <= whole.length &&
  shape.every((size, i) => size === 1 || size === whole[whole.length - shape.length + i]);

const absorbs = (fill: Tensor) => fill.size === 1 && numberOf(fill) <= ABSORBING;

/** The scores, as `scale` times the product plus `mask`. Each step says whether it could be followed. */
class Scores {
  mask: Tensor | undefined;
  /** The shape that the mask broadcasts to. */
  frame: readonly number[];
  clearsNaN = false;

  constructor(
    public shape: readonly number[],
    public scale: number,
  ) {
    this.frame = shape;
  }

  #reshape(given: readonly number[], allowsZero: unknown): boolean {
    const { shape } = this;
    const sizes = given.map((size, i) => (size || allowsZero ? size : shape[i]));
    const rest = productOf(shape) / -productOf(sizes);
    this.shape = sizes.map((size) => (size === -1 ? rest : size));
    return (
      this.shape.every((size) => Number.isInteger(size) && size > 0) &&
      productOf(this.shape) === productOf(shape) &&
      areSame(this.shape.slice(-2), shape.slice(-2))
    );
  }

  #setMask(mask: Tensor): boolean {
    const isSameFrame = !this.mask || areSame(this.frame, this.shape);
    this.mask = mask;
    this.frame = this.shape;
    return isSameFrame;
  }

  follow({ node: { op, attributes, opset }, place, isAfter }: Step, operands: Tensor[]): boolean {
    const [operand, fill] = operands;
    const { mask, shape } = this;
    if (op === 'Reshape') return this.#reshape(numbersOf(operand), attributes.allowzero);
    if (op === 'Softmax')
      return [-1, shape.length - 1].includes(attributes.axis ?? (opset < 13 ? 1 : -1));
    if (op === 'Cast') return true;
    if (isAfter) {
      this.clearsNaN = true;
      return true;
    }
    if (!operands.every((each) => fitsIn(each, shape))) return false;
    if (mask && !fitsIn(mask, shape)) return false;
    if (op === 'Add') return this.#setMask(mask ? mask.add(operand) : operand);
    if (op === 'Max') return absorbs(operand) && !!mask && this.#setMask(mask.maximum(operand));
    if (op === 'Where') {
      const kept = mask ?? Tensor.scalar(0, fill.dtype);
      const [chosen, other] = place === 1 ? [kept, fill] : [fill, kept];
      return absorbs(fill) && this.#setMask(Tensor.where(operand, chosen, other));
    }
    if (mask || operand.size !== 1) return false;
    this.scale *= numberOf(operand) ** (op === 'Mul' ? 1 : -1);
    return true;
  }
}

// The layers of a model share one mask, which is looked at once.
const surveys = new WeakMap<Tensor, { isZero: boolean; hidesRow: boolean }>();

function surveyOf(mask: Tensor) {
  let survey = surveys.get(mask);
  if (!survey) {
    const isZero = !mask.any().item();
    const hidesRow = !isZero && (mask.ndim ? mask.max(-1) : mask).min().item() === -Infinity;
    survey = { isZero, hidesRow };
    surveys.set(mask, survey);
  }
  return survey;
}

/**
 * The result, and the weights as they are after step number `shown`, unless that is -1. `keys` are
 * transposed. It gives nothing for shapes, dtypes or values that the kernel does not suit.
 */
export function attendBySteps(
  [q, keys, v]: Tensor[],
  scale: number,
  steps: readonly Step[],
  operands: Tensor[][],
  shown: number,
): [Tensor, Tensor | null] | undefined {
  const suits = (x: Tensor) => x.ndim >= 2 && x.size > 0 && suitsLayers(x);
  const batchOf = ({ shape }: { shape: readonly number[] }) => shape.slice(0, -2);
  if (![q, keys, v].every(suits) || !areSame(batchOf(q), batchOf(keys))) return undefined;
  const scores = new Scores([...q.shape.slice(0, -1), keys.shape[keys.ndim - 1]], scale);
  const shapes = steps.map((step, i) => scores.follow(step, operands[i]) && scores.shape);
  if (shapes.includes(false)) return undefined;
  const { mask, frame } = scores;
  const survey = mask && surveyOf(mask);
  // A softmax of nothing is NaN, where the kernel gives zeros.
  if (survey?.hidesRow && !scores.clearsNaN) return undefined;
  const isSound = Number.isFinite(Math.fround(scores.scale)) && frame.length <= 4;
  if (!isSound || !areSame(batchOf(scores), batchOf(v))) return undefined;
  const heads = [1, 1, ...frame].slice(-4, -2);
  const asHeads = (x: Tensor) =>
    areSame(batchOf(x), heads) ? x : x.reshape([...heads, ...x.shape.slice(-2)]);
  const options = { mask: survey?.isZero ? undefined : mask, scale: scores.scale };
  const split = operandsOf(asHeads(q), asHeads(keys.mT), asHeads(v));
  const { output, weights } =
    shown < 0
      ? { output: attention(...split, options), weights: undefined }
      : attentionWithWeights(...split, options);
  const shape = [...batchOf(v), ...output.shape.slice(2)];
  return [
    (areSame(shape, output.shape) ? output : output.reshape(shape)).to(v.dtype),
    weights?.reshape(shapes[shown] as number[]).to(v.dtype) ?? null,
  ];
}
