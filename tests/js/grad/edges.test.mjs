// Elementwise gradients where differences cannot tell: kinks, ties, poles and the ends of a dtype.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import * as nn from 'synor-tensor/nn';
import * as numpy from 'synor-tensor/numpy';

const np = { ...numpy };
const slopeOf = (fn) => grad((x) => fn(x).sum());

/** Repeats the values, so that they go through the body of a compiled loop. */
function check(fn, values, expected, { dtype = 'fp32', tolerance = 1e-6 } = {}) {
  const x = Tensor.from(Array(20).fill(values).flat(), dtype);
  const compiled = compile(slopeOf(fn));
  compiled(x);
  for (const found of [slopeOf(fn)(x), compiled(x)]) {
    assert.equal(found.dtype, dtype);
    for (const [i, value] of found.toTypedArray('fp64').entries()) {
      const [at, wanted] = [values[i % values.length], expected[i % values.length]];
      const isNear = Math.abs(value / wanted - 1) <= tolerance;
      assert.ok(isNear || Object.is(value + 0, wanted), `at ${at}: ${value}, not ${wanted}`);
    }
  }
}

describe('a branch that where did not take', () => {
  const above = (fn) => (x) => Tensor.where(x.gt(1), fn(x), 0);

  it('adds nothing, though its derivative is infinite or NaN', () => {
    for (const dtype of ['fp16', 'bf16', 'fp32', 'fp64']) {
      check(above(np.sqrt), [0, -1, 4], [0, 0, 0.25], { dtype });
      check(above(np.log), [0, NaN, 4], [0, 0, 0.25], { dtype });
    }
  });

  it('adds nothing to a second derivative either', () => {
    check(slopeOf(above(np.sqrt)), [0, -1, 4], [0, 0, -1 / 32]);
  });

  it('adds nothing for any function', () => {
    const unary = `abs square sqrt cbrt reciprocal exp exp2 expm1 log log1p log2 log10 sin cos tan sinh
      cosh tanh asin acos atan asinh acosh atanh erf erfc sinc`;
    const binary = 'multiply divide pow mod atan2 hypot logaddexp copysign maximum minimum';
    const functions = [
      ...unary.split(/\s+/).map((name) => np[name]),
      ...binary.split(' ').map((name) => (x) => np[name](x, x.flip())),
      ...[nn.relu, nn.sigmoid, nn.silu, nn.gelu],
    ];
    const x = Tensor.from([0, NaN, -Infinity, 1, -1, 0, Infinity, 3e38, 0]);
    const never = Tensor.zeros(x.shape, 'bool');
    for (const fn of functions)
      assert.ok(
        slopeOf((x) => Tensor.where(never, fn(x), 0))(x).equals(Tensor.zeros(x.shape)),
        `${fn}`,
      );
  });

  it('hides no infinity or NaN of the branch that it took', () => {
    check(np.sqrt, [0, -1, NaN], [Infinity, NaN, NaN]);
  });
});

it('keeps a second derivative where the first is zero', () => {
  const fn = (x) => x.sin().square();
  check(slopeOf(fn), [0], [2]);
});

it('shares ties evenly, and gives a bound to the element', () => {
  check((x) => x.maximum(1), [0, 1, 2], [0, 0.5, 1]);
  check((x) => np.minimum(1, x), [0, 1, 2], [1, 0.5, 0]);
  check((x) => x.maximum(x), [3], [1]);
  check((x) => x.clamp(0, 1), [-1, 0, 1, 2], [0, 1, 1, 0]);
  check((x) => x.clamp(0), [-Infinity, 0, Infinity], [0, 1, 1]);
  check((bound) => Tensor.scalar(1).clamp(bound, bound), [0, 1, 2], [1, 0, 1]);
});

it('is zero at a kink at zero', () => {
  check(np.abs, [-2, 0, 2], [-1, 0, 1]);
  check(nn.relu, [-2, 0, 2], [0, 0, 1]);
  check((x) => np.abs(np.complex(x, x)), [0], [0]);
  check((x) => np.real(np.complex(x, x).sign()), [0], [0]);
  check((x) => np.hypot(x, 0), [-2, 0], [-1, 0]);
  check((x) => x.atan2(0), [0], [0]);
});

it('differentiates powers of zero and of negative numbers', () => {
  const slopes = [
    [0, [0, 0]],
    [1, [1, 1]],
    [2, [0, -4]],
    [3, [0, 12]],
    [0.5, [Infinity, NaN]],
  ];
  for (const [exponent, expected] of slopes)
    for (const given of [exponent, Tensor.scalar(exponent)])
      check((x) => x.pow(given), [0, -2], expected);
  check((x) => np.pow(0, x), [0, 0.5, 2], [0, 0, 0]);
  check((x) => x.pow(Tensor.scalar(3, 'int32')), [2], [12]);
});

it('stays in range where the gradient is', () => {
  check((x) => x.atan2(1e30), [1e30], [5e-31]);
  check((x) => x.atan2(1e-30), [1e-30], [5e29]);
  check((x) => np.hypot(x, 4e30), [3e30], [0.6]);
  check((x) => np.logaddexp(x, 1e8), [1e8, -1e8, 2e8], [0.5, 0, 1]);
  check((x) => np.logaddexp(x, -Infinity), [-Infinity, 0], [0.5, 1]);
  check(np.expm1, [-40], [Math.exp(-40)]);
  check(np.cosh, [1e-20], [1e-20]);
  check((x) => x.log().mul(2 ** -10), [2 ** -20], [1024], { dtype: 'fp16' });
  check((x) => x.reciprocal().mul(2 ** -10), [2 ** -10], [-1024], { dtype: 'fp16' });
});

it('treats random numbers as constants', () => {
  seed(3);
  const noise = Tensor.randn([4]);
  seed(3);
  assert.ok(slopeOf((x) => x.mul(Tensor.randn([4])))(Tensor.ones([4])).equals(noise));
});

describe('the activations', () => {
  const sigmoid = (x) => x.neg().exp().add(1).reciprocal();
  const gate = (x) => x.add(x.pow(3).mul(0.044715)).mul(Math.sqrt(8 / Math.PI));
  const FORMULAS = {
    sigmoid: [nn.sigmoid, sigmoid],
    silu: [nn.silu, (x) => x.mul(sigmoid(x))],
    gelu: [nn.gelu, (x) => np.erfc(x.mul(-Math.SQRT1_2)).mul(x).mul(0.5)],
    geluTanh: [(x) => nn.gelu(x, { approximate: true }), (x) => x.mul(sigmoid(gate(x)))],
  };
  const x = np.linspace(-12, 12, 769).to('fp32');
  const STEP = 1e-4;

  for (const [name, [fn, formula]] of Object.entries(FORMULAS)) {
    it(`${name} has the first and second differences of its formula`, () => {
      const [low, at, high] = [-STEP, 0, STEP].map((step) => formula(x.to('fp64').add(step)));
      const first = high.sub(low).div(2 * STEP);
      const second = high.sub(at).sub(at.sub(low));
      assert.ok(slopeOf(fn)(x).allClose(first, { rtol: 0, atol: 5e-7 }));
      assert.ok(slopeOf(fn)(x.to('fp16')).allClose(first, { rtol: 0, atol: 1e-3 }));
      assert.ok(slopeOf(slopeOf(fn))(x).allClose(second.div(STEP ** 2), { rtol: 0, atol: 5e-6 }));
    });

    it(`${name} has its limits far out`, () => {
      const top = name === 'sigmoid' ? 0 : 1;
      check(fn, [-Infinity, -1e30, 1e30, Infinity, NaN], [0, 0, top, top, NaN]);
    });
  }
});
