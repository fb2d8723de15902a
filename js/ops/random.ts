// Random tensors.
import { integers, number } from '../engine/frame.ts';
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import { define, draws } from '../op/definition.ts';
import { integer, optional, real, scalar, self, shape } from '../op/parameters.ts';
import { newDtype } from './create.ts';

export const drawing = define({
  random: draws([shape(), newDtype], (rng, result, sizes, code) =>
    wasm.syn_random(rng, integers(sizes), sizes.length, code, result),
  ),
  randn: draws([shape(), newDtype], (rng, result, sizes, code) =>
    wasm.syn_randn(rng, integers(sizes), sizes.length, code, result),
  ),
  uniform: draws(
    [shape(), optional(scalar('low'), 0), optional(scalar('high'), 1), newDtype],
    (rng, result, sizes, low, high, code) =>
      wasm.syn_uniform(rng, integers(sizes), sizes.length, number(low), number(high), code, result),
  ),
  normal: draws(
    [shape(), optional(real('mean'), 0), optional(real('std'), 1), newDtype],
    (rng, result, sizes, mean, std, code) =>
      wasm.syn_normal(rng, integers(sizes), sizes.length, mean, std, code, result),
  ),
  bernoulli: draws([shape(), optional(real('p'), 0.5), newDtype], (rng, result, sizes, p, code) =>
    wasm.syn_bernoulli(rng, integers(sizes), sizes.length, p, code, result),
  ),
  randperm: draws([integer('n', 'shape')], (rng, result, n) => wasm.syn_randperm(rng, n, result)),
  multinomial: draws(
    [self, optional(integer('count', 'shape'), 1)],
    (rng, result, weights, count) => wasm.syn_multinomial(rng, read(weights), count, result),
  ),
});
