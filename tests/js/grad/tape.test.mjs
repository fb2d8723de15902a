// What the tape does whatever the rules are. The expected values are derivatives worked out by hand.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, scope, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import {
  customVjp,
  grad,
  hessian,
  jacobian,
  stopGradient,
  valueAndGrad,
  vjp,
} from 'synor-tensor/grad';
import { assertFails } from '../support/assertions.mjs';

const of = (...values) => Tensor.from(values);
const assertHolds = (tensor, values) => assert.deepEqual(tensor.toArray(), values);
const squares = (x) => x.mul(x).sum();
const cubes = (x) => x.mul(x).mul(x).sum();

describe('trees', () => {
  it('gives a tree like the parameters, with zeros for the unused', () => {
    const params = { a: [of(1, 2), null], b: new Map([['c', of(3).to('fp16')]]), unused: of(7) };
    const found = grad(({ a, b }, k) => a[0].mul(b.get('c')).mul(k).sum())(params, 2);
    assertHolds(found.a[0], [6, 6]);
    assert.equal(found.a[1], null);
    assertHolds(found.b.get('c'), [6]);
    assert.equal(found.b.get('c').dtype, 'fp16');
    assertHolds(found.unused, [0]);
  });

  it('tells a parameter from a captured or a second use of the same tensor', () => {
    const x = of(3);
    assertHolds(grad((own) => own.mul(x).sum())(x), [3]);
    const [first, second] = grad(([a, b]) => a.add(b.mul(2)).sum())([x, x]);
    assertHolds(first, [1]);
    assertHolds(second, [2]);
  });

  it('gives gradients that share no storage, and can be written to', () => {
    const [a, b] = grad(([x, y]) => x.add(y).sum())([of(1, 2), of(3, 4)]);
    a.fill(5);
    assertHolds(b, [1, 1]);
  });

  it('hands back the value and whatever is beside it', () => {
    const found = valueAndGrad((x) => [squares(x), { x, text: 'a' }], { hasAux: true })(of(1, 2));
    assertHolds(found.value, 5);
    assertHolds(found.grad, [2, 4]);
    assertHolds(found.aux.x, [1, 2]);
    assert.equal(found.aux.text, 'a');
  });
});

describe('nesting', () => {
  it('differentiates to any order', () => {
    const slope = (fn) => (x) => grad(fn)(x).sum();
    assertHolds(grad(slope(slope(cubes)))(of(2, 5)), [6, 6]);
    assertHolds(hessian(cubes)(of(1, 2)), [
      [6, 0],
      [0, 12],
    ]);
    assertHolds(jacobian((x) => x.mul(x.sum()))(of(1, 2)), [
      [4, 1],
      [2, 5],
    ]);
  });

  it('keeps an inner variable apart from an outer one', () => {
    const outer = (x) => x.mul(grad((y) => x.add(y).sum())(x)).sum();
    assertHolds(grad(outer)(of(1)), [1]);
  });

  it('works inside and outside compile, on every call', () => {
    const inner = compile(cubes);
    for (const fn of [grad(inner), compile(grad(cubes)), compile(grad(inner))]) {
      for (const x of [1, 2, 3, 4]) {
        inner(of(x));
        assertHolds(fn(of(x)), [3 * x * x]);
      }
    }
  });

  it('allows reading values and branching on them', () => {
    const slope = grad((x) => (x.item() > 0 ? squares(x) : cubes(x)));
    assertHolds(slope(of(3)), [6]);
    assertHolds(slope(of(-3)), [27]);
  });
});

describe('rules of the user', () => {
  it('stops a gradient, also through later views', () => {
    assertHolds(grad((x) => x.mul(stopGradient(x.add(0)).reshape([2])).sum())(of(2, 3)), [2, 3]);
  });

  it('takes a custom gradient, and checks its shape', () => {
    const straight = customVjp(
      (x) => x.round(),
      (g) => g,
    );
    assertHolds(grad((x) => squares(straight(x)))(of(1.2)), [2]);
    const wrong = customVjp(
      (x) => x,
      () => of(1, 2, 3),
    );
    assertFails(() => grad((x) => wrong(x).sum())(of(1)), 'shape', 'customVjp', '[3]');
  });

  it('refuses a custom gradient that would hide a captured tensor', () => {
    const fn = (x) =>
      customVjp(
        (y) => y.mul(x),
        (g) => g,
      )(x).sum();
    assertFails(() => grad(fn)(of(1)), 'argument', 'customVjp', 'pass it in');
  });
});

describe('writes', () => {
  it('follows writes to a copy, and `out`', () => {
    function fn(x) {
      const y = x.clone();
      y.slice('1:').assign(x.slice(':-1').mul(10));
      return y.add(x, { out: Tensor.zeros([3]) }).sum();
    }
    assertHolds(grad(fn)(of(1, 2, 3)), [12, 11, 1]);
  });

  it('refuses a write to a parameter, or to what a rule needs', () => {
    const x = of(1, 2);
    assertFails(() => grad((own) => own.fill(0).sum())(x), 'argument', 'clone()');
    assertHolds(x, [1, 2]);
    for (const write of [(k) => k.fill(0), (k) => k.data.fill(0), (k) => k.set(9, 0)]) {
      function fn(own) {
        const k = of(3, 4).add(0);
        const y = own.mul(k);
        write(k);
        return y.sum();
      }
      assertFails(() => grad(fn)(x), 'argument', 'mul', 'written to in place');
    }
  });

  it('keeps the values that a typed array had when it was used', () => {
    const array = Float32Array.of(3, 4);
    const { pullback } = vjp((x) => x.mul(Tensor.from(array)), of(1, 1));
    array.fill(0);
    assertHolds(pullback(of(1, 1))[0], [3, 4]);
  });
});

describe('lifetimes', () => {
  it('outlives scopes and disposals', () => {
    function fn(x) {
      const y = scope(() => x.mul(2).mul(x));
      const z = y.mul(x).sum();
      y.dispose();
      return z;
    }
    assertHolds(
      scope(() => grad(fn)(of(2))),
      [24],
    );
    const { pullback } = scope(() => vjp((x) => x.mul(x), of(3)));
    for (const k of [1, 2]) assertHolds(pullback(of(k))[0], [6 * k]);
  });

  it('holds nothing after a call, even one that failed', () => {
    const x = Tensor.ones([300_000]);
    function failing(own) {
      squares(own);
      throw new RangeError('mine');
    }
    const before = engineInfo().residentBytes;
    scope(() => void hessian(cubes)(x.slice(':3')));
    scope(() => void grad(cubes)(x));
    scope(() => assert.throws(() => grad(failing)(x), RangeError));
    assert.ok(engineInfo().residentBytes <= before);
    assertHolds(grad(squares)(of(1)), [2]);
  });
});

it('names what is wrong with a function or its parameters', () => {
  const x = of(1, 2);
  assertFails(() => grad((y) => y)(x), 'shape', 'grad', '[2]', 'sum()');
  assertFails(() => grad((y) => y.sum().item())(x), 'argument', 'item()');
  assertFails(() => grad((y) => y.argmax())(x), 'dtype', 'real float');
  assertFails(() => grad((y) => [y.sum(), y])(x), 'argument', 'hasAux');
  assertFails(() => grad(squares)(x.to('int32')), 'dtype', 'int32', "to('fp32')");
  assertFails(() => grad(squares)({ rate: 0.1 }), 'argument', 'only tensors');
  assertFails(() => grad(async (y) => y.sum()), 'argument', 'grad');
  assertFails(() => valueAndGrad(squares, { aux: true }), 'argument', 'aux');
  assertFails(() => vjp((y) => y, x).pullback(of(1)), 'shape', 'pullback', '[2]');
});
