// The elementwise rules against central differences.
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as numpy from 'synor-tensor/numpy';
import { checkGradients, complexes, reals } from './differences.mjs';

const np = { ...numpy };
const words = (text) => text.split(' ');
const named = (name) => np[name] ?? ((x, ...rest) => x[name](...rest));

const ANALYTIC = words(
  'neg square sqrt rsqrt reciprocal exp expm1 exp2 log log1p log2 log10 sin cos tan tanh sinh ' +
    'cosh asin acos atan asinh acosh atanh',
);
const OF_PARTS = words('abs sign conj real imag angle round');
const REAL_ONLY = words('erf erfc cbrt sinc deg2rad rad2deg floor ceil trunc');

const POSITIVE = [0.1, 0.9];
const DOMAINS = { acosh: [1.2, 3], sqrt: POSITIVE, rsqrt: POSITIVE };
const domainOf = (name) => DOMAINS[name] ?? (name.startsWith('log') ? POSITIVE : [-0.9, 0.9]);

for (const name of [...ANALYTIC, ...OF_PARTS, ...REAL_ONLY])
  test(name, () => {
    checkGradients(named(name), () => [reals([5], ...domainOf(name))]);
    if (!REAL_ONLY.includes(name))
      checkGradients(named(name), () => [complexes([5], -2, 2)], { compiles: false });
  });

const ARITHMETIC = words('add subtract multiply divide pow');
const REAL_PAIRS = words(
  'mod floorDivide minimum maximum atan2 hypot logaddexp copysign nextafter complex',
);

for (const name of [...ARITHMETIC, ...REAL_PAIRS])
  test(`${name}, broadcast and with a number on either side`, () => {
    const low = name === 'pow' ? 0.2 : -2;
    checkGradients(np[name], () => [reals([2, 1], low, 2), reals([3], -2, 2)]);
    checkGradients(
      (x) => [np[name](x, 0.7), np[name](0.7, x)],
      () => [reals([3], low, 2)],
      { compiles: false },
    );
  });

test('arithmetic on complex numbers, and between them and reals', () => {
  const all = (a, b) => ARITHMETIC.map((name) => np[name](a, b));
  checkGradients(all, () => [complexes([2, 1]), complexes([2])]);
  checkGradients(all, () => [reals([2], 0.5, 2), complexes([2])]);
  checkGradients(all, () => [complexes([2]), reals([2], 0.5, 2)]);
  checkGradients(
    (z) => all(z, { re: 0.5, im: -2 }),
    () => [complexes([2])],
  );
});

test('powers by plain numbers', () => {
  const powers = (x) => [0, 1, 2, 3, 0.5, -1, -2.5, 3n].map((exponent) => x.pow(exponent));
  checkGradients(powers, () => [reals([3], 0.5, 2)]);
});

test('sinc on both sides of where its series ends', () => {
  checkGradients(np.sinc, () => [Tensor.from([0, 1e-9, -0.05, 0.112, 0.113, 3], 'fp64')]);
});

test('clamp, with each bound and with bounds that cross', () => {
  checkGradients(
    (x, min, max) => [x.clamp(min, max), x.clamp(min), x.clamp(null, max), x.clamp(-0.3, 0.4)],
    () => [reals([3, 4]), reals([4]), reals([3, 1])],
  );
});

test('where and maskedFill', () => {
  for (const make of [reals, complexes])
    checkGradients(
      (a, b) => {
        const mask = np.real(a).gt(0);
        return [Tensor.where(mask, a, b), Tensor.where(mask, 2, b), a.square().maskedFill(mask, b)];
      },
      () => [make([2, 3]), make([3])],
    );
});

test('empty tensors', () => {
  checkGradients(
    (a, b) => [a.mul(b).tanh(), a.div(b), a.pow(b), a.maximum(b), np.hypot(a, b), a.clamp(b)],
    () => [reals([0, 2]), reals([2], 1, 2)],
  );
});
