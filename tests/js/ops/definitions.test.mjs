// What every op gets from its definition.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';
import { EVERY_OP, UNCOVERED } from '../../../bench/every-op.mjs';
import { core, opsByEntry } from '../../../scripts/lib/definitions.mjs';
import { assertFails } from '../support/assertions.mjs';

const { index, nn: layers } = opsByEntry();
const { perform, watching } = core();
const square = () =>
  Tensor.from([
    [1, -2],
    [-3, 4],
  ]);

function publicCall(op) {
  if (op.isMethod) return (...args) => square()[op.name](...args);
  return (...args) => (op === layers[op.name] ? nn : Tensor)[op.name](...args);
}

const callable = [...Object.values(index), ...Object.values(layers)].filter(
  ({ name }) => name !== 'data',
);

describe('arguments', () => {
  it('one too many is refused by every op', () => {
    for (const op of callable.filter(({ parameters }) => parameters.at(-1).place !== 'rest')) {
      const args = [...Array(op.positions + Math.sign(op.keys.length)).fill(1), 'surplus'];
      assertFails(() => publicCall(op)(...args), 'argument', op.name, 'one too many');
    }
    assertFails(() => nn.rope(square(), 5), 'argument', 'rope', 'offset');
    assertFails(() => square().flip(0, 1), 'argument', 'flip');
    assertFails(() => Tensor.eye(2, 'fp32', 1), 'argument', 'eye');
  });

  it('an unknown option is refused by every op that has options', () => {
    for (const op of callable.filter(({ keys }) => keys.length)) {
      const args = [...Array(op.positions).fill(1), { misspelt: 1 }];
      assertFails(() => publicCall(op)(...args), 'argument', op.name, "'misspelt'", op.keys[0]);
    }
  });

  it('a function of one parameter serves as a callback', () => {
    const list = [square(), square().neg()];
    assert.deepEqual(
      list.map(nn.relu).map((t) => t.toArray()),
      [
        [
          [1, 0],
          [0, 4],
        ],
        [
          [0, 2],
          [3, 0],
        ],
      ],
    );
    const copies = list.map((t) => t.serialize()).map(Tensor.deserialize);
    assert.ok(copies.every((copy, i) => copy.equals(list[i])));
  });

  it('every layer with one result takes out', () => {
    for (const op of Object.values(layers))
      assert.ok(op.takesOut || op === layers.batchNormTraining, op.name);
    const [x, out] = [square(), Tensor.zeros([2, 2]).T];
    assert.equal(nn.relu(x, { out }), out);
    assert.deepEqual(out.toArray(), [
      [1, 0],
      [0, 4],
    ]);
    assert.deepEqual(nn.linear(x, x, null, { out: x }).toArray(), [
      [5, -11],
      [-11, 25],
    ]);
    assertFails(() => nn.softmax(x, { out: Tensor.zeros([4]) }), 'shape', 'softmax', '[4]');
  });

  it("a dtype has NumPy's spelling too, and may come in an object", () => {
    const spellings = { float64: 'fp64', float32: 'fp32', float16: 'fp16', bfloat16: 'bf16' };
    for (const [spelling, name] of Object.entries(spellings)) {
      for (const dtype of [spelling, { dtype: spelling }]) {
        const made = [
          Tensor.zeros([1], dtype),
          Tensor.from([1], dtype),
          Tensor.arange(2, dtype),
          square().to(dtype),
        ];
        assert.deepEqual(
          made.map((t) => t.dtype),
          Array(4).fill(name),
        );
      }
    }
    assert.deepEqual(square().toTypedArray('int8'), Int8Array.of(1, -2, -3, 4));
  });

  it('a 0-d tensor is its exact value in arithmetic, and text under +', () => {
    assert.equal(Tensor.scalar(1 / 3, 'fp64') * 3, 1);
    assert.equal(Number(Tensor.scalar(1 / 3)), Math.fround(1 / 3));
    // biome-ignore lint/style/useTemplate: the operator is what is tested
    assert.equal(Tensor.scalar(6) + '!', `${Tensor.scalar(6)}!`);
    assertFails(() => square() * 2, 'argument', 'item()');
  });
});

describe('a watcher', () => {
  const noting =
    (log, prefix = '') =>
    (op, args, out) => {
      log.push(prefix + op.name);
      return perform(op, args, out);
    };

  it('sees views, layers, reads and writes, and changes no result', () => {
    const [log, x] = [[], square()];
    const total = watching(noting(log), () => {
      x.set(x.get(0, 0) + 1, 0, 0);
      return nn.relu(x.T.add(1)).sum().item();
    });
    assert.equal(total, 8);
    assert.deepEqual(log, ['get', 'set', 'transpose', 'add', 'relu', 'sum', 'item']);
  });

  it('passes ops on to the watcher around it', () => {
    const [log, x] = [[], square()];
    watching(noting(log, 'outer '), () => watching(noting(log, 'inner '), () => x.neg()));
    assert.deepEqual(log, ['inner neg', 'outer neg']);
  });

  it('is gone after a failure', () => {
    const [log, x] = [[], square()];
    assertFails(() => watching(noting(log), () => x.reshape([3])), 'shape');
    assert.deepEqual(log, ['reshape']);
  });
});

it('remembered layouts never stand in for others', () => {
  const long = Tensor.arange(600);
  for (let round = 0; round < 2; round++)
    for (let i = 0; i < 600; i++)
      assert.deepEqual([long.slice(i).item(), long.slice(`${i}:`).size], [i, 600 - i]);
  assert.equal(long.slice(':4').asStrided([8], [1]).get(7), 7);
  assertFails(() => Tensor.arange(4).asStrided([8], [1]), ['index', 'shape', 'argument']);
});

it("the benchmark's sweep has a call for every op", () => {
  assert.deepEqual(UNCOVERED, []);
  assert.ok('add' in EVERY_OP);
});
