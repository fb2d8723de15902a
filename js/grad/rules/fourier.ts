// The rules of `fft`. A transform's adjoint is its inverse, with the scaling of the other direction.
import { Tensor } from '../../core.ts';
import { partOf } from '../../numpy/dtypes/kinds.ts';
import { narrow } from '../../numpy/shapes/axis.ts';
import type { Op } from '../../op/definition.ts';
import { again, relativesOf } from '../again.ts';
import { type Call, Part, type Rule, type Rules } from '../rule.ts';

/** `'backward'` is 0 and `'forward'` 2, with `'ortho'` between them. */
const opposite = (norm: number) => 2 - norm;

const axisOf = (call: Call, { ndim }: Tensor) => (call.at<number>(2) + ndim) % ndim;

function adjoint(g: Tensor, n: number, call: Call): Tensor {
  const inverse = relativesOf<{ inverse: () => Op }>(call).inverse();
  return again(inverse, g, n, call.at(2), opposite(call.at(3)));
}

/** The transform had cut its input, or padded it. */
function resized(gradient: Tensor, call: Call): Tensor | Part {
  const axis = axisOf(call, gradient);
  const [has, needs] = [gradient.shape[axis], call.formOf(0).shape[axis]];
  if (has < needs) return new Part((whole) => narrow(whole, axis, 0, has), gradient);
  return has > needs ? narrow(gradient, axis, 0, needs) : gradient;
}

/** Scales the terms of half a spectrum that stand for their mirror images too. */
function weighted(terms: Tensor, axis: number, n: number, weight: number): Tensor {
  const shape = terms.shape.slice(axis).fill(1, 1);
  const weights = Tensor.ones(shape, partOf(terms.dtype));
  weights.slice({ start: 1, stop: Math.ceil(n / 2) }).fill(weight);
  return terms.mul(weights);
}

const ofComplexes: Rule = (g, call) => [resized(adjoint(g, g.shape[axisOf(call, g)], call), call)];

const fromReals: Rule = (g, call) => {
  const axis = axisOf(call, g);
  const n = call.at<number | undefined>(1) ?? call.formOf(0).shape[axis];
  return [resized(adjoint(weighted(g, axis, n, 0.5), n, call), call)];
};

const toReals: Rule = (g, call) => {
  const axis = axisOf(call, g);
  const n = g.shape[axis];
  return [resized(weighted(adjoint(g, n, call), axis, n, 2), call)];
};

export const fourier: Rules = {
  fft: ofComplexes,
  ifft: ofComplexes,
  rfft: fromReals,
  ihfft: fromReals,
  irfft: toReals,
  hfft: toReals,
};
