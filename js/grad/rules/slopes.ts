// What the rules of elementwise ops are made from.
import type { Tensor } from '../../core.ts';
import { widened } from '../axes.ts';
import { chain } from '../chain.ts';
import type { Rule } from '../rule.ts';

export const oneMinus = (x: Tensor): Tensor => x.neg().add(1);

/** For a divisor that is zero only where its dividend is. */
export const oneForZero = (x: Tensor): Tensor => x.maskedFill(x.eq(0), 1);

type Slope = (at: Tensor) => Tensor;

/** The rule of a function of one argument, from its derivative in terms of that argument. */
export const byInput =
  (slope: Slope): Rule =>
  (g, call) => [chain(g, slope(widened(call.operand(0))))];

/** The same in terms of its result. */
export const byResult =
  (slope: Slope): Rule =>
  (g, call) => [chain(g, slope(widened(call.result())))];

type PartialSlope = (a: Tensor, b: Tensor, result: () => Tensor) => Tensor;

/** The rule of a function of two arguments, from its derivative by each. */
export const byOperands =
  (...slopes: PartialSlope[]): Rule =>
  (g, call) =>
    slopes.map((slope) => () => {
      const [a, b] = [widened(call.operand(0)), widened(call.operand(1))];
      return chain(
        g,
        slope(a, b, () => widened(call.result())),
      );
    });

/** For a function that is constant between its steps. */
export const flat: Rule = () => [];

export const tanhSlope: Slope = (y) => oneMinus(y.square());

export const erfSlope: Slope = (x) =>
  x
    .square()
    .neg()
    .exp()
    .mul(2 / Math.sqrt(Math.PI));
