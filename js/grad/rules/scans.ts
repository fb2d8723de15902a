// The rules of scans and sorts. Products never divide by their input, which may hold zeros.
import { Tensor } from '../../core.ts';
import { axisIn, positionsIn, sliceAlong, widened } from '../axes.ts';
import { chain, conj, times } from '../chain.ts';
import type { Call, Rule, Rules } from '../rule.ts';
import { ungather } from './indexing.ts';

/** Each line moved on by one place, behind a 1. */
function delayed(x: Tensor, axis: number): Tensor {
  const widths = x.shape.map((_, other): [number, number] => [+(other === axisIn(x, axis)), 0]);
  return sliceAlong(x.pad(widths, 1), axis, ':-1');
}

const productsBefore = (x: Tensor, axis: number) => delayed(x.cumprod(axis), axis);

/** For each element, the product of the rest of its line. */
export const productsOfOthers = (x: Tensor, axis: number): Tensor =>
  times(productsBefore(x, axis), productsBefore(x.flip(axis), axis).flip(axis));

/** Solves `s[i] = terms[i] + factors[i] * s[i - 1]` in linear time, by joining neighbours in pairs. */
function recurrence(factors: Tensor, terms: Tensor, axis: number): Tensor {
  const length = terms.shape[axis];
  if (length < 2) return terms;
  const at = (x: Tensor, spec: string) => sliceAlong(x, axis, spec);
  const advance = (before: Tensor, spec: string) =>
    at(terms, spec).add(times(at(factors, spec), before));
  const ofPairs = times(at(factors, '1::2'), at(factors, ':-1:2'));
  const odd = recurrence(ofPairs, advance(at(terms, ':-1:2'), '1::2'), axis);
  const solution = terms.clone();
  at(solution, '1::2').assign(odd);
  at(solution, '2::2').assign(advance(at(odd, `:${(length - 1) >> 1}`), '2::2'));
  return solution;
}

/** A scan or a sort leaves a 0-d tensor as it is. */
const along =
  (gradientOf: (g: Tensor, axis: number, call: Call) => Tensor): Rule =>
  (g, call) => [g.ndim ? gradientOf(g, axisIn(g, call.at(1)), call) : g];

/** Of equal elements the latest counts, as in PyTorch. */
const runningExtreme = along((g, axis, call) => {
  const x = call.at(0);
  const isRecord = x.eq(call.result()).logicalOr(x.isNaN());
  return ungather(g, x, Tensor.where(isRecord, positionsIn(x, axis), 0).cummax(axis), axis);
});

export const scans: Rules = {
  cumsum: along((g, axis) => g.flip(axis).cumsum(axis).flip(axis)),
  cumprod: along((g, axis, call) => {
    const x = widened(call.at(0));
    const later = recurrence(delayed(conj(x).flip(axis), axis), widened(g).flip(axis), axis);
    return chain(later.flip(axis), productsBefore(x, axis));
  }),
  cummin: runningExtreme,
  cummax: runningExtreme,
  sort: along((g, axis, call) =>
    ungather(g, g, call.at(0).argsort(axis, { descending: call.at(2) }), axis),
  ),
  topk(g, call) {
    const form = call.formOf(0);
    return [form.shape.length ? ungather(g, form, call.result('indices'), call.at(2)) : g];
  },
};
