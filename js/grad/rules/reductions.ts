// The rules of reductions.
import { Tensor } from '../../core.ts';
import { axisIn, productOf, widened } from '../axes.ts';
import { chain } from '../chain.ts';
import type { Call, Rule, Rules } from '../rule.ts';
import { productsOfOthers } from './scans.ts';

const KEEP = { keepDims: true };

function axesOf(call: Call): number[] {
  const form = call.formOf(0);
  const given = call.at<number[] | undefined>(1)?.map((axis) => axisIn(form, axis));
  return [...form.shape.keys()].filter((axis) => given?.includes(axis) ?? true);
}

const countOf = (call: Call) => productOf(axesOf(call).map((axis) => call.formOf(0).shape[axis]));

/** A reduction's result or its gradient, with the reduced axes back as ones. */
export function kept(reduced: Tensor, call: Call): Tensor {
  const { shape } = call.formOf(0);
  if (reduced.ndim === shape.length) return reduced;
  const axes = axesOf(call);
  return reduced.reshape(shape.map((size, axis) => (axes.includes(axis) ? 1 : size)));
}

/** Ties share evenly, and so do NaNs, which are the result wherever they occur. */
const extreme: Rule = (g, call) => {
  const x = call.at(0);
  const isChosen = x.eq(kept(call.result(), call)).logicalOr(x.isNaN());
  const total = widened(kept(g, call));
  const share = total.div(isChosen.sum(axesOf(call), KEEP).to(total.dtype));
  return [Tensor.where(isChosen, share, 0)];
};

function ofProduct(g: Tensor, x: Tensor, [axis, ...rest]: number[]): Tensor {
  if (axis === undefined) return g;
  const ofLines = rest.length ? ofProduct(g, x.prod(axis, KEEP), rest) : g;
  return chain(ofLines, productsOfOthers(x, axis));
}

function deviationsOf(call: Call): Tensor {
  const x = widened(call.at(0));
  return x.sub(x.mean(axesOf(call), KEEP));
}

const perDegreeOfFreedom = (g: Tensor, call: Call) =>
  widened(kept(g, call)).div(Math.max(0, countOf(call) - call.at<number>(3)));

/** `x` over the result, which is its length: zero where that is zero. */
export function directionOf(x: Tensor, call: Call): Tensor {
  const length = kept(call.result(), call);
  return x.div(length.maskedFill(length.eq(0), Infinity));
}

// Where `g` is real and the derivative may be complex, `g` comes second, which `chain` conjugates.
export const reductions: Rules = {
  sum: (g, call) => [kept(g, call)],
  mean: (g, call) => [widened(kept(g, call)).div(countOf(call))],
  min: extreme,
  max: extreme,
  prod: (g, call) => [ofProduct(kept(g, call), widened(call.at(0)), axesOf(call))],
  var: (g, call) => [chain(deviationsOf(call), perDegreeOfFreedom(g, call).mul(2))],
  std: (g, call) => [chain(directionOf(deviationsOf(call), call), perDegreeOfFreedom(g, call))],
  norm: (g, call) => [chain(directionOf(widened(call.at(0)), call), kept(g, call))],
};
