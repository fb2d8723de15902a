// What the sweep against NumPy cannot judge of the elementwise functions.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
import { assertAsPlain } from '../compile/support.mjs';

const functions = { ...np };

const UNARY = `log10 exp2 cbrt sinh cosh asin acos atan asinh acosh atanh erfc sinc deg2rad rad2deg
  signbit isinf`.split(/\s+/);
const BINARY = ['hypot', 'logaddexp', 'copysign', 'nextafter'];
const range = (count, at) => Array.from({ length: count }, (_, i) => at(i));

describe('whole answers are exact', () => {
  for (const dtype of ['fp32', 'fp64']) {
    it(`in ${dtype}`, () => {
      const of = (values) => Tensor.from(values, dtype);
      const wholes = range(250, (i) => i - 125);
      const tens = range(dtype === 'fp32' ? 11 : 23, (i) => i);
      assert.deepEqual(np.log10(of(tens.map((n) => Number(`1e${n}`)))).toArray(), tens);
      assert.deepEqual(np.cbrt(of(wholes.map((n) => n * n * n))).toArray(), wholes);
      assert.deepEqual(
        np.exp2(of(wholes)).toArray(),
        wholes.map((n) => 2 ** n),
      );
      assert.deepEqual(
        np.sinc(of(wholes)).toArray(),
        wholes.map((n) => Number(n === 0)),
      );
      assert.deepEqual(np.hypot(of([3, 5, 20]), [4, 12, 21]).toArray(), [5, 13, 29]);
      assert.deepEqual(np.erfc(of([0, Infinity, -Infinity])).toArray(), [1, 0, 2]);
      assert.deepEqual(np.cosh(of([0, -0])).toArray(), [1, 1]);
      assert.deepEqual(np.rad2deg(of([Math.PI, Math.PI / 2])).toArray(), [180, 90]);
    });
  }
});

it('nextafter steps through every positive half', () => {
  for (const [dtype, infinity] of [
    ['fp16', 0x7c00],
    ['bf16', 0x7f80],
  ]) {
    const bits = new Uint16Array(range(infinity + 1, (i) => i));
    const all = Tensor.fromBytes(bits, [bits.length], dtype);
    const [lower, upper] = [all.slice(':-1'), all.slice('1:')];
    assert.ok(np.nextafter(lower, Infinity).equals(upper));
    assert.ok(np.nextafter(upper, -1).equals(lower));
    assert.ok(np.nextafter(lower.neg(), -Infinity).equals(upper.neg()));
  }
});

it('an element does not depend on its neighbours', () => {
  for (const dtype of ['fp32', 'fp64']) {
    const values = range(64, (i) => (i - 32) / 13);
    const alone = Tensor.from(values, dtype);
    const mixed = Tensor.from(
      values.flatMap((x) => [x, -Infinity, NaN]),
      dtype,
    );
    for (const name of [...UNARY, ...BINARY]) {
      const run = (x) => (BINARY.includes(name) ? functions[name](x, x) : functions[name](x));
      assert.deepEqual(run(mixed).slice('::3').toArray(), run(alone).toArray(), name);
    }
  }
});

describe('out', () => {
  it('may come by position, and be an operand', () => {
    const a = Tensor.from([3, 5]);
    assert.equal(np.hypot(a, [4, 12], a), a);
    assert.equal(np.subtract(20, a, a), a);
    assert.equal(np.clip(a, 0, 10, a), a);
    assert.deepEqual(a.toArray(), [10, 7]);
  });

  it('must suit the result', () => {
    const call = (out) => () => np.arcsin([0, 1], out);
    assert.throws(call(Tensor.zeros([3])), { code: 'shape', message: /^arcsin: / });
    assert.throws(call(Tensor.zeros([2], 'int8')), { code: 'dtype', message: /^arcsin: / });
  });
});

it('a result that equals its input is still a copy', () => {
  const a = Tensor.from([1, 2], 'int32');
  for (const result of [np.positive(a), np.round(a), np.round(a, 2), np.nanToNum(a), np.clip(a)])
    result.fill(0);
  assert.deepEqual(a.toArray(), [1, 2]);
});

it('nanToNum writes in place when asked to', () => {
  const a = Tensor.from([NaN, 1, -Infinity], 'fp16');
  assert.equal(np.nanToNum(a, { copy: false }), a);
  assert.deepEqual(a.toArray(), [0, 1, -65504]);
});

it('plain data alone is compared with all its digits', () => {
  assert.deepEqual(np.equal([2 ** 24, 2 ** 24 + 1], 2 ** 24 + 1).toArray(), [0, 1]);
  assert.equal(np.less(1, 1 + 1e-12).item(), 1);
});

describe('under compile', () => {
  const inputs = (dtype) => () => range(2, () => Tensor.randn([5, 37], dtype));
  const assertFuses = (fn, dtype) => {
    const plan = assertAsPlain(fn, inputs(dtype));
    assert.deepEqual(
      plan.map((line) => line.split(' ')[0]),
      ['group'],
      `${plan}`,
    );
  };

  for (const dtype of ['fp32', 'fp64', 'fp16']) {
    it(`each new kernel fuses with its neighbours, in ${dtype}`, () => {
      for (const name of UNARY) assertFuses((a, b) => functions[name](a.mul(b)).add(b), dtype);
      for (const name of BINARY) assertFuses((a, b) => functions[name](a.mul(b), b).add(a), dtype);
    });
  }

  it('so do numbers on the left, and the compositions', () => {
    assertFuses((a, b) => np.divide(1, np.subtract(2, np.hypot(3, a))).add(np.power(2, b)), 'fp32');
    assertFuses((a, b) => np.where(np.isclose(a, b, 0.5), np.round(a, 2), np.nanToNum(b)), 'fp32');
  });
});
