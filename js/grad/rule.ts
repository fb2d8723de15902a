// What a gradient rule is. Rules are written as ops, so they nest and `compile` sees through them.
import type { Tensor } from '../core.ts';
import type { Op } from '../op/definition.ts';

/** Known without reading a value, so asking for it never needs the tensor itself. */
export type Form = Pick<Tensor, 'shape' | 'dtype'>;

/** One recorded call of an op. Arguments count as in its definition, with `this` first. */
export interface Call {
  readonly op: Op;
  /** The checked argument `i`, with tensors for views: fails if one was written to since. */
  at<T = Tensor>(i: number): T;
  /** The same for an operand, which may be a number, as a tensor of the result's dtype. */
  operand(i: number): Tensor;
  formOf<T extends Form | Form[] = Form>(i: number): T;
  stridesOf(i: number): readonly number[];
  /** Whether argument `i` needs a gradient. */
  wants(i: number): boolean;
  /** The result, or one of several by its key. */
  result(key?: string | number): Tensor;
  resultForm(key?: string | number): Form;
  /** The gradient of one of several results, unless nothing used that one. */
  gradientOf(key: string | number): Tensor | undefined;
}

/** A gradient that is zero outside one view, so that many slices of a tensor cost only their size. */
export class Part {
  constructor(
    /** Must give a view, whose elements do not overlap. */
    readonly select: (whole: Tensor) => Tensor,
    readonly gradient: Tensor,
  ) {}
}

/**
 * Undefined is zero, and a list is for a list of tensors. The tape fits the rest to the argument: it
 * sums over broadcast axes, expands what is smaller, drops a real's imaginary part and casts.
 */
export type Gradient = Tensor | Part | undefined | readonly (Tensor | undefined)[];

/**
 * From the gradient `g` of the first float result, those of the arguments in order. A function in the
 * list runs only if its argument needs it. For an op that writes, the result is its first argument
 * afterwards, and the first gradient is for that argument's old values.
 */
export type Rule = (g: Tensor, call: Call) => readonly (Gradient | (() => Gradient))[];

/** By op name. A text says why an op has no rule, and is the error if its gradient is needed. */
export type Rules = Readonly<Record<string, Rule | string>>;
