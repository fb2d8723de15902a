import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { flattenTree, unflattenTree } from 'synor-tensor/grad';
import { assertFails } from '../support/assertions.mjs';

const [a, b, c] = [1, 2, 3].map((size) => Tensor.ones([size]));

it('names follow the keys, and give the same tensors back', () => {
  const tree = { layers: [{ weight: a }, { weight: b }], odd: { 1: c } };
  const named = flattenTree(tree);
  assert.deepEqual([...named.keys()], ['layers.0.weight', 'layers.1.weight', 'odd.1']);
  assert.deepEqual(unflattenTree(named), tree);
  assert.equal(unflattenTree(Object.fromEntries([...named].reverse())).layers[1].weight, b);
  assert.equal(unflattenTree(flattenTree(a)), a);
  assert.deepEqual(unflattenTree(flattenTree({})), {});
});

it('a tree to copy the form of brings back Maps, gaps and keys with dots', () => {
  const make = (x) => ({
    map: new Map([
      ['a.b', x],
      ['a', b],
    ]),
    list: [null, c],
    empty: [],
  });
  const other = Tensor.zeros([1]);
  assert.deepEqual(unflattenTree(flattenTree(make(other)), make(a)), make(other));
});

it('every name is an ordinary key', () => {
  const tree = unflattenTree(
    new Map([
      ['__proto__.weight', a],
      ['constructor', b],
    ]),
  );
  assert.deepEqual(Object.keys(tree), ['__proto__', 'constructor']);
  assert.equal({}.weight, undefined);
});

it('names that clash, are missing or are surplus are refused', () => {
  assertFails(() => flattenTree({ 'a.b': a, a: { b } }), 'argument', 'flattenTree', 'a.b');
  assertFails(() => flattenTree({ rate: 0.1 }), 'argument', '0.1');
  assertFails(() => unflattenTree({ a, 'a.b': b }), 'argument', 'a tensor and a branch');
  assertFails(() => unflattenTree({ 'a.b': b, a }), 'argument', 'a tensor and a branch');
  assertFails(() => unflattenTree({ tensors: new Map() }), 'argument', 'must be a tensor');
  assertFails(() => unflattenTree([a]), 'argument', 'by name');
  assertFails(() => unflattenTree({ a }, { a, b }), 'argument', 'tensors.b');
  assertFails(() => unflattenTree({ a, b }, { a }), 'argument', 'matches nothing');
  assertFails(() => unflattenTree({ a: b }, { a }), 'shape', 'tensors.a');
});
