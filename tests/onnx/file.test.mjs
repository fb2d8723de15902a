// The ways in which a valid file may hold its tensors, its nodes and its functions.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import {
  attribute,
  BOOL,
  bytesOf,
  DOUBLE,
  FLOAT,
  FLOAT16,
  floats,
  graph,
  INT4,
  INT8,
  INT64,
  local,
  message,
  model,
  modelOf,
  node,
  subgraph,
  tensor,
  UINT64,
} from './protos.mjs';
import { itMatchesRuntime } from './support.mjs';

const run = (bytes, feeds = {}) => readModel(bytes).run(feeds).y;
const elementsOf = (bytes, feeds) => [...run(bytes, feeds).toTypedArray()];
const int64s = (...values) => bytesOf(BigInt64Array.from(values, BigInt));
const x = Tensor.from([1, 2]);

/** Packed varints. */
function varints(...values) {
  const bytes = [];
  for (const value of values)
    for (let rest = BigInt.asUintN(64, value), isLast = false; !isLast; rest >>= 7n) {
      isLast = rest < 128n;
      bytes.push(Number(rest & 127n) | (isLast ? 0 : 128));
    }
  return Uint8Array.from(bytes);
}

describe('a tensor', () => {
  const [least, greatest] = [-(2n ** 63n), 2n ** 63n - 1n];
  for (const [name, type, fields, dtype, expected] of [
    ['packed floats', FLOAT, { 4: floats([1.5, -2]) }, 'fp32', [1.5, -2]],
    ['floats in two lists', FLOAT, { 4: [floats([1.5]), floats([-2])] }, 'fp32', [1.5, -2]],
    ['doubles', DOUBLE, { 10: bytesOf(Float64Array.of(0.1)) }, 'fp64', [0.1]],
    ['integers that are not packed', INT8, { 5: [-128, 127] }, 'int8', [-128, 127]],
    ['the bits of halves', FLOAT16, { 5: [0x3c00, 0xc000] }, 'fp16', [1, -2]],
    ['bools', BOOL, { 9: Uint8Array.of(0, 1, 7) }, 'bool', [0, 1, 1]],
    ['pairs of int4', INT4, { 5: [0x8f, 0x07] }, 'int4', [-1, -8, 7]],
    ['the ends of int64', INT64, { 7: varints(least, greatest) }, 'int64', [least, greatest]],
    ['the greatest uint64', UINT64, { 11: varints(-1n) }, 'uint64', [2n ** 64n - 1n]],
    ['nothing', FLOAT, {}, 'fp32', []],
  ])
    it(`may hold ${name}`, () => {
      const y = run(modelOf(tensor('y', [expected.length], type, undefined, fields)));
      assert.deepEqual([y.dtype, [...y.toTypedArray()]], [dtype, expected]);
    });

  it('may be long, with its shape before or after its bytes', () => {
    const values = Array.from({ length: 30_000 }, (_, i) => i);
    const [head, data] = [tensor('y', [3, 10_000], FLOAT), message({ 9: floats(values) })];
    for (const parts of [
      [head, data],
      [data, head],
    ]) {
      const y = run(modelOf(Buffer.concat(parts)));
      assert.deepEqual([y.shape, [...y.toTypedArray()]], [[3, 10_000], values]);
    }
  });

  it('is a copy of the bytes that were given', () => {
    const bytes = modelOf(tensor('y', [10_000], FLOAT, floats(Array(10_000).fill(1))));
    const read = readModel(bytes);
    bytes.fill(0);
    assert.equal(read.run({}).y.sum().item(), 10_000);
  });

  it('may be sparse, with places or with coordinates', () => {
    const values = tensor('y', [2], FLOAT, floats([5, 7]));
    const [places, coordinates] = [
      tensor('', [2], INT64, int64s(1, 5)),
      tensor('', [2, 2], INT64, int64s(0, 1, 1, 2)),
    ];
    const sparse = (indices) => message({ 1: values, 2: indices, 3: [2, 3] });
    const constant = node(
      'y = Constant()',
      attribute('sparse_value', { 20: 11, 22: sparse(coordinates) }),
    );
    for (const parts of [{ sparse: sparse(places) }, { nodes: [constant] }])
      assert.deepEqual(run(model(parts)).toArray(), [
        [0, 5, 0],
        [0, 0, 7],
      ]);
  });

  it("may be a Constant's list, with integers past 2⁵³", () => {
    const list = attribute('value_ints', { 8: varints(greatest, -3n), 20: 7 });
    assert.deepEqual(elementsOf(model({ nodes: [node('y = Constant()', list)] })), [greatest, -3n]);
  });
});

describe('a graph', () => {
  it('may have its nodes in any order, even those that a branch reads', () => {
    const branch = graph({ nodes: ['y = Mul(c, c)', 'c = Add(b, x)'] });
    const choice = node(
      'y = If(flag)',
      subgraph('then_branch', branch),
      subgraph('else_branch', branch),
    );
    const nodes = [choice, 'b = Mul(a, x)', 'a = Add(x, x)'];
    const weights = [tensor('flag', [], BOOL, Uint8Array.of(1))];
    assert.deepEqual(elementsOf(model({ nodes, weights, inputs: ['x'] }), { x }), [9, 100]);
  });

  it('may be a chain of 20,000 nodes, written backwards', () => {
    const nodes = Array.from({ length: 20_000 }, (_, i) => `v${i} = Identity(v${i + 1})`);
    const bytes = model({ nodes: ['y = Add(v0, v0)', ...nodes], inputs: ['v20000'] });
    assert.deepEqual(elementsOf(bytes, { v20000: x }), [2, 4]);
  });

  it('may be old, with weights among its inputs and attributes of no type', () => {
    const nodes = [
      node('u = Unsqueeze(x)', attribute('axes', { 8: [0] })),
      node('y = Concat(u, w)', attribute('axis', { 3: 1 })),
    ];
    const weights = [tensor('w', [1, 1], FLOAT, floats([3]))];
    const bytes = model({ opset: 7, nodes, weights, inputs: ['x', 'w'] });
    assert.deepEqual(run(bytes, { x }).toArray(), [[1, 2, 3]]);
  });

  it('names a failing node by the calls that it is in', () => {
    const functions = [
      local('Inner', [Buffer.concat([node('y = Reshape(x, x)'), message({ 3: 'shaper' })])]),
      local('Outer', ['y = local.Inner(x)']),
    ];
    const bytes = model({ nodes: ['y = local.Outer(x)'], inputs: ['x'], functions });
    assert.throws(
      () => run(bytes, { x: Tensor.from([5, 5], 'int64') }),
      /'Outer\/Inner\/shaper' \(Reshape\)/,
    );
  });
});

const define = (text, { opset = 21, overload = '' } = {}) =>
  `<domain: "local", overload: "${overload}", opset_import: ["" : ${opset}, "local" : 1]> ${text}`;
const feeds = () => ({ x: Tensor.randn([2, 3]) });

itMatchesRuntime([
  {
    name: 'functions call each other, and each call has its own names',
    graph: `(float[2,3] x) => (float[2,3] y, float[2,3] z) { t = local.Twice(x) y, z = local.Both(t, x) }
      ${define('Twice (x) => (y) { t = Constant<value = float {2}>() y = Mul(x, t) }')}
      ${define('Both (x, t) => (z, y) { z = local.Twice(x) y = Add(z, t) }')}`,
    feeds,
    ops: ['Mul', 'Mul', 'Add'],
  },
  {
    name: "a function's attribute is the caller's, or its default, or else is left out",
    graph: `(float[2,3] x) => (float[A,B] a, float[C,D] b, float[E,F] c) {
        a = local.Outer<along = 1>(x) b = local.Outer(x) c = local.Flat(x) }
      ${define('Outer <along: int = 0> (x) => (y) { y = local.Flat<at: int = @along>(x) }')}
      ${define('Flat <at> (x) => (y) { y = Flatten<axis: int = @at>(x) }')}`,
    feeds,
  },
  {
    name: 'an overload picks the function',
    graph: `(float[2,3] x) => (float[2,3] y) { t = local.F:sum(x) y = local.F:product(t) }
      ${define('F (x) => (y) { y = Add(x, x) }', { overload: 'sum' })}
      ${define('F (x) => (y) { y = Mul(x, x) }', { overload: 'product' })}`,
    feeds,
  },
  {
    name: "a function's optional input may be left out, and its branches read its values",
    graph: `(float[2,3] x) => (float[A,B] y) { y = local.Cut(x) }
      ${define(`Cut (x, axes) => (y) {
        from = Constant<value_ints = [1]>() to = Constant<value_ints = [9223372036854775807]>()
        flag = Constant<value = bool {1}>()
        y = If(flag) <then_branch = a () => (float[A,B] r) { r = Slice(x, from, to, axes) },
          else_branch = b () => (float[A,B] s) { s = Identity(x) }> }`)}`,
    feeds,
  },
]);

it('a function follows the rules of its own opset', () => {
  const body = local('Old', [node('y = Unsqueeze(x)', attribute('axes', { 8: [1], 20: 7 }))]);
  const functions = [Buffer.concat([body, message({ 9: message({ 2: 11 }) })])];
  const bytes = model({ nodes: ['y = local.Old(x)'], inputs: ['x'], functions });
  assert.deepEqual(run(bytes, { x }).shape, [2, 1]);
});
