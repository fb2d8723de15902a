import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import * as np from 'synor-tensor/numpy';
import { assertFails } from '../support/assertions.mjs';

const matrix = () => Tensor.arange(1, 7).reshape([2, 3]);

/** Whether a write to the input shows in the result. */
function isView(make) {
  const input = matrix();
  const [result] = [make(input)].flat();
  input.fill(-1);
  return result.eq(-1).any().item() === 1;
}

describe('as in NumPy', () => {
  const views = [
    (a) => np.asarray(a),
    (a) => np.astype(a, 'fp32', { copy: false }),
    (a) => np.broadcastTo(a, [2, 2, 3]),
    (a) => np.broadcastArrays(a, 1),
    (a) => np.expandDims(a, [0, 2]),
    (a) => np.squeeze(a),
    (a) => np.flip(a),
    (a) => np.moveaxis(a, 0, 1),
    (a) => np.transpose(a),
    (a) => np.swapaxes(a, 0, 1),
    (a) => np.matrixTranspose(a),
    (a) => np.rot90(a),
    (a) => np.reshape(a, -1, { copy: false }),
    (a) => np.ravel(a.T, 'F'),
    (a) => np.split(a, [1]),
    (a) => np.arraySplit(a, 2, 1),
    (a) => np.unstack(a),
    (a) => np.diag(a),
    (a) => np.diagonal(a, 1),
    (a) => np.meshgrid(a, [1, 2], { copy: false }),
    (a) => np.einsum('ij->ji', a),
    (a) => np.einsum('ii->i', a.slice(':', '1:')),
  ];
  const copies = [
    (a) => np.array(a),
    (a) => np.asarray(a, { copy: true }),
    (a) => np.astype(a, 'fp32'),
    (a) => np.full([2, 3], a),
    (a) => np.reshape(a, -1, { copy: true }),
    (a) => np.ravel(a.slice(':', 0)),
    (a) => np.roll(a, 0),
    (a) => np.tile(a, 1),
    (a) => np.concat([a]),
    (a) => np.pad(a, 0, 'edge'),
    (a) => np.meshgrid(a),
    (a) => np.einsum('ijk->ij', a.unsqueeze(2)),
  ];
  it('these give views', () =>
    assert.deepEqual(views.filter((make) => !isView(make)).map(String), []));
  it('these give copies', () => assert.deepEqual(copies.filter(isView).map(String), []));

  it('asarray shares a typed array, and array copies it', () => {
    const data = Int16Array.of(1, 2);
    const [shared, own] = [np.asarray(data), np.array(data)];
    data[0] = 9;
    assert.deepEqual(
      [shared.toArray(), own.toArray()],
      [
        [9, 2],
        [1, 2],
      ],
    );
  });

  it('reshape refuses to copy when told so', () => {
    assertFails(() => np.reshape(matrix().T, 6, { copy: false }), 'argument', '[3,2]', 'copy');
  });
});

describe('pad', () => {
  it('goes on repeating where the border is wider than the array', () => {
    assert.deepEqual(
      np.pad([1, 2, 3], [1, 7], 'wrap').toArray(),
      [3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1],
    );
    assert.deepEqual(np.pad([1, 2, 3], [5, 0], 'reflect').toArray(), [2, 1, 2, 3, 2, 1, 2, 3]);
  });

  it('makes a border of millions', () => {
    const padded = np.pad([1, 2], [0, 4e6], 'symmetric');
    assert.deepEqual([padded.size, padded.sum().item()], [4e6 + 2, 6e6 + 3]);
  });
});

it('refuses sizes past the limits before it makes anything', () => {
  const most = 2 ** 31 - 1;
  assertFails(() => np.arraySplit([1], most), 'argument', 'parts');
  assertFails(() => np.unstack(np.broadcastTo(1, most)), 'argument', 'parts');
  assertFails(() => np.array(1, { ndmin: most }), 'shape');
  assertFails(() => np.pad([1, 2], most, 'edge'), 'shape');
  assertFails(() => np.diag([1], most), 'shape');
  assertFails(() => np.eye(most), 'shape');
});

it('works under compile, with new values on each call', () => {
  const build = (a) => [
    np.pad(a, 3, 'reflect'),
    np.roll(a, 1),
    np.diag(a.flatten(), -1).add(np.eye(7, 7, 1)),
    np.linspace(a.min(), a.max(), 4),
    np.geomspace(a.min(), a.max(), 4),
    np.einsum('ij,kj,k', a, a, np.diagonal(a)),
    np.cross(a, np.flip(a)),
  ];
  const compiled = compile(build);
  for (const a of [matrix(), matrix().square(), matrix().add(3)])
    assert.deepEqual(compiled(a).map(String), build(a).map(String));
});
