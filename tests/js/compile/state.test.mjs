// JavaScript's own state around a compiled function.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineInfo, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { assertFails } from '../support/assertions.mjs';

const one = (value) => Tensor.from([value]);

test('changing an argument is refused, as a replay would lose the change', () => {
  const changes = [
    (state) => Object.assign(state, { u: state.u.add(1) }).u,
    (state) => state.count++,
    (state) => void state.pair.reverse(),
  ];
  for (const change of changes) {
    const state = { u: one(1), count: 0, pair: [one(1), one(2)] };
    assertFails(() => compile(change)(state), 'argument', 'return the new values');
  }
});

test('a captured typed array is read afresh, also when it is copied or converted', () => {
  const bytes = new Uint8Array(1);
  const imports = [
    () => Tensor.from(bytes, 'fp32'),
    () => Tensor.from(bytes, { copy: true }),
    () => Tensor.from([bytes]),
    () => Tensor.fromBytes(bytes.buffer, [1], 'uint8'),
  ];
  for (const make of imports) {
    const next = compile(() => make().add(1));
    for (bytes[0] of [3, 5, 7]) assert.equal(next().item(), bytes[0] + 1);
  }
});

test('a change deep in an instance is seen, and a cycle does no harm', () => {
  const model = new (class {
    layers = [{ weight: one(1), owner: this }];
  })();
  const apply = compile((own, x) => own.layers[0].weight.mul(x));
  for (const value of [1, 2, 3]) {
    model.layers[0].weight = one(value);
    assert.equal(apply(model, one(10)).item(), 10 * value);
  }
});

test('a method gets its own `this`', () => {
  const scale = compile(function (x) {
    return x.mul(this.weight);
  });
  const [a, b] = [2, 3].map((value) => ({ weight: one(value), scale }));
  assert.deepEqual(
    [a, b, a, b].map((each) => each.scale(one(1)).item()),
    [2, 3, 2, 3],
  );
});

test('as a callback of map, it is traced once', () => {
  const double = compile((x) => x.mul(2));
  assert.deepEqual(
    [1, 2, 3]
      .map(one)
      .map(double)
      .map((x) => x.item()),
    [2, 4, 6],
  );
  assert.match(explain(double), /^1 trace;/);
});

test('slices of a padded cast read through the padding', () => {
  const blur = compile((x) => {
    const padded = x.to('uint16').pad(1);
    return padded.slice(':-2').add(padded.slice('2:'));
  });
  blur(Tensor.ones([100], 'uint8'));
  assert.match(explain(blur), /2 fused groups/);
});

test('parks what a loop has fed back and dropped, and keeps its values', () => {
  const step = compile((x) => x.add(1));
  const states = [Tensor.zeros([100_000])];
  const before = engineInfo().residentBytes;
  while (states.length < 30) states.push(step(states.at(-1)));
  assert.ok(engineInfo().residentBytes - before < 5 * states[0].byteSize);
  for (const [i, state] of states.entries())
    assert.deepEqual([state.min().item(), step(state).max().item()], [i, i + 1]);
});
