// A file is not trusted: whatever is wrong with it, the error is quick and names the cause.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { engineInfo, scope, Tensor, TensorError } from 'synor-tensor';
import { writeNpz, writeSafetensors } from 'synor-tensor/io';
import { loadModel, readModel } from 'synor-tensor/onnx';
import { createRandom } from '../js/support/random.mjs';
import {
  attribute,
  BOOL,
  bytesOf,
  external,
  FLOAT,
  floats,
  graph,
  INT64,
  local,
  message,
  model,
  modelOf,
  node,
  subgraph,
  tensor,
} from './protos.mjs';

const text = (string) => Buffer.from(string, 'latin1');
const calling = (...functions) => model({ nodes: ['y = local.F0(x)'], inputs: ['x'], functions });
const chain = (count, body) =>
  calling(
    ...Array.from({ length: count }, (_, i) => local(`F${i}`, body(`local.F${i + 1}`))),
    local(`F${count}`, ['y = Add(x, x)']),
  );
const choice = (branch) =>
  node(
    'y = If(flag)',
    subgraph('then_branch', branch),
    subgraph('else_branch', graph({ outputs: ['x'] })),
  );
const sparse = (index, dims) =>
  model({
    sparse: message({
      1: tensor('y', [1], FLOAT, floats([1])),
      2: tensor('', [1], INT64, bytesOf(BigInt64Array.of(index))),
      3: dims,
    }),
  });

function nestedBranches(depth) {
  let inner = graph({});
  for (let i = 1; i < depth; i++) inner = graph({ nodes: [choice(inner)] });
  return model({ nodes: [choice(inner)] });
}

/** The start of a graph whose one weight claims a gigabyte, in every length that holds it. */
function boast() {
  const length = (extra) => Uint8Array.of(128 | extra, 128, 128, 128, 4);
  const head = tensor('y', [2 ** 28], FLOAT);
  return Buffer.concat([
    text('\x3a'),
    length(head.length + 12),
    text('\x2a'),
    length(head.length + 6),
    head,
    text('\x4a'),
    length(0),
    Buffer.alloc(99),
  ]);
}

const CASES = [
  ['an empty file', text(''), /the file is empty/],
  ['a page', text('<!DOCTYPE html><html>'), /an HTML or XML page/],
  ['a pointer', text('version https://git-lfs.github.com/spec/v1'), /Git LFS pointer/],
  ['JSON', text('{"error": "not found"}'), /JSON text/],
  ['an .ort file', text('\x14\0\0\0ORTM\0\0'), /\.ort/],
  ['safetensors', writeSafetensors({ w: Tensor.ones([1]) }), /safetensors, not ONNX/],
  ['an archive', writeNpz({ w: Tensor.ones([1]) }), /zip archive/],
  ['zeros', Buffer.alloc(99), /no ONNX model/],
  ['no graph', message({ 1: 10 }), /no graph/],
  ['no opset', message({ 7: graph({ nodes: ['y = Add(x, x)'], inputs: ['x'] }) }), /no opset/],
  ['an endless number', Buffer.alloc(99, 0xff), /a number does not end/],
  ['a wrong wire type', message({ 1: 10, 7: 3 }), /wire type 0, not 2/],
  [
    'a field that outgrows its message',
    message({ 7: text('\x0a\x7f'), 14: Buffer.alloc(200) }),
    /longer than what holds it/,
  ],
  [
    'a list that ends inside a number',
    modelOf(message({ 1: text('\x80'), 2: FLOAT })),
    /inside a number/,
  ],
  ['a weight that claims a gigabyte', boast(), /truncated/],
  [
    'a huge shape',
    modelOf(tensor('y', [2 ** 40, 2 ** 40], FLOAT, floats([1]))),
    /tensor 'y'.*file has 4/,
  ],
  ['a negative size', modelOf(tensor('y', [-1, -1], FLOAT, floats([1]))), /negative size/],
  ['too many axes', modelOf(tensor('y', Array(99).fill(1), FLOAT, floats([1]))), /tensor 'y'/],
  ['too few varints', modelOf(tensor('y', [2], INT64, undefined, { 7: [1] })), /needs 16 bytes/],
  ['a huge sparse tensor', sparse(0n, [2 ** 28]), /too large for 1 values/],
  ['a sparse index out of range', sparse(-1n, [4]), /outside its shape/],
  ['too many fields', modelOf(message({ 1: Buffer.alloc(2 ** 22 + 1) })), /more than \d+ fields/],
  ['deep nesting', nestedBranches(100), /levels deep/],
  ['a cycle', model({ nodes: ['y = Add(a, a)', 'a = Add(y, y)'] }), /cycle: 'y'/],
  [
    'a cycle through a branch',
    model({ nodes: [choice(graph({})), 'x = Add(y, y)'], inputs: ['flag'] }),
    /cycle/,
  ],
  ['a name that nothing gives', model({ nodes: ['y = Add(a, a)'] }), /nothing gives 'a'/],
  [
    'a name that is given twice',
    model({ nodes: ['y = Add(x, x)', 'y = Mul(x, x)'], inputs: ['x'] }),
    /'y' is given twice/,
  ],
  ['a Constant with no value', model({ nodes: ['y = Constant()'] }), /has no value/],
  [
    'recursion',
    calling(local('F0', ['y = local.F1(x)']), local('F1', ['y = local.F0(x)'])),
    /F0 calls itself/,
  ],
  ['calls that go too deep', chain(200, (next) => [`y = ${next}(x)`]), /levels deep/],
  [
    'calls that double',
    chain(60, (next) => [`t = ${next}(x)`, `y = ${next}(t)`]),
    /too large a graph/,
  ],
  [
    'an offset that is no number',
    modelOf(external('y', [1], { location: 'w', offset: -4 })),
    /'-4' as an offset/,
  ],
];

const externalData = { w: floats([1, 2]) };

for (const [name, bytes, pattern] of CASES)
  it(`refuses ${name}`, async () => {
    const expected = { code: 'format', message: pattern };
    assert.throws(() => readModel(bytes, { externalData }), expected);
    // A Response does not tell its length.
    await assert.rejects(loadModel(new Response(bytes), { externalData }), expected);
    assert.ok(engineInfo().heapBytes < 2 ** 26);
  });

it('does not search a node of hundreds of operands for patterns', () => {
  const many = (name) => Array(600).fill(name).join(', ');
  const nodes = [`a = Add(${many('x')})`, `b = Add(${many('a')})`, `y = Mul(${many('b')})`];
  assert.equal(readModel(model({ nodes, inputs: ['x'] })).outputs.length, 1);
});

it('refuses a shape that is a view of millions of sizes', () => {
  const nodes = ['shape = Expand(x, count)', 'y = Reshape(x, shape)'];
  const read = readModel(model({ nodes, inputs: ['x', 'count'] }));
  const [x, count] = [1, 2 ** 27].map((each) => Tensor.from([each], 'int64'));
  assert.throws(() => read.run({ x, count }), { code: 'format', message: /Reshape.*short list/ });
});

it('lists all that a model lacks in one error', () => {
  const branch = graph({ nodes: ['y = constructor(x)'] });
  const nodes = [
    'a = local.F0(x)',
    node('b = Add(a, s)', attribute('colour', { 3: 1, 20: 2 })),
    'flag = ai.onnx.ml.ZipMap(b)',
    choice(branch),
  ];
  const parts = {
    nodes,
    inputs: ['x'],
    weights: [tensor('s', [0], 8)],
    functions: [local('F0', ['y = Wobble(x)'])],
  };
  assert.throws(() => readModel(model({ ...parts, opset: 6 })), {
    code: 'format',
    message:
      /not supported: Wobble, ai.onnx.ml.ZipMap, constructor, opset 6 .*, the attribute colour of Add, the data type STRING$/,
  });
});

it('does not fold constants that double at each node', () => {
  const axis = attribute('axis', { 3: 0, 20: 2 });
  const nodes = Array.from({ length: 40 }, (_, i) =>
    node(`v${i + 1} = Concat(v${i}, v${i})`, axis),
  );
  readModel(
    model({ nodes, weights: [tensor('v0', [1], FLOAT, floats([1]))], outputs: ['v40'] }),
  ).dispose();
  assert.ok(engineInfo().heapBytes < 2 ** 26);
});

const varied = (length) =>
  model({
    inputs: ['x'],
    weights: [
      tensor('w', [length], FLOAT, floats(Array(length).fill(1))),
      tensor('shape', [2], INT64, undefined, { 7: [-1, 2] }),
      tensor('flag', [], BOOL, Uint8Array.of(1)),
      external('e', [2], { location: 'w', offset: 0, length: 8 }),
    ],
    nodes: [
      'a = Reshape(w, shape)',
      'b = local.F0(x)',
      node('c = Transpose(a)', attribute('perm', { 8: [0, 1], 20: 7 })),
      choice(graph({ nodes: ['d = Mul(b, e)', 'y = Add(d, c)'] })),
    ],
    functions: [
      local('F0', [
        node(
          'k = Constant()',
          attribute('value', { 5: tensor('', [], FLOAT, floats([2])), 20: 4 }),
        ),
        'y = Mul(x, k)',
      ]),
    ],
  });

it('refuses a file that is cut off anywhere', () => {
  const bytes = varied(4);
  for (let length = 0; length < bytes.length; length++)
    assert.throws(() => readModel(bytes.subarray(0, length), { externalData }), { code: 'format' });
});

it('runs a mutated model or says why not, and leaks nothing', async () => {
  const { int } = createRandom(18);
  const below = (count) => int(0, count - 1);
  const x = Tensor.ones([2]);
  const before = engineInfo().residentBytes;
  const counts = { ran: 0, refused: 0 };
  const [small, large] = [varied(32), varied(10_000)];
  for (let round = 0; round < +(process.env.ROUNDS ?? 2000); round++) {
    let bytes = (round % 8 ? small : large).slice();
    for (let count = 1 + below(3); count > 0; count--) {
      // The long weight's own bytes are passed over.
      const near = below(small.length);
      const at = below(2) ? near : bytes.length - 1 - near;
      const change = below(8);
      if (change === 0)
        bytes = Buffer.concat([bytes.subarray(0, at), bytes.subarray(below(bytes.length))]);
      else if (change < 4) bytes[at] ^= 1 << below(8);
      else bytes[at] = [0, 0x7f, 0xff, below(256)][change - 4];
    }
    let read;
    try {
      read =
        round % 16 > 1
          ? readModel(bytes, { externalData })
          : await loadModel(new Response(bytes), { externalData });
      scope(() => void read.run({ x }));
      counts.ran++;
    } catch (error) {
      assert.ok(error instanceof TensorError, `round ${round}: ${error.stack}`);
      assert.notEqual(error.code, 'memory', `round ${round}: ${error.message}`);
      counts.refused++;
    }
    read?.dispose();
  }
  assert.ok(counts.ran > 50 && counts.refused > 50, JSON.stringify(counts));
  assert.ok(engineInfo().residentBytes <= before);
});
