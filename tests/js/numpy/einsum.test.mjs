import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
import { assertFails } from '../support/assertions.mjs';

const counting = (...shape) => Tensor.arange(shape.reduce((a, b) => a * b)).reshape(shape);

describe('einsum', () => {
  it('broadcasts ellipses of different ranks', () => {
    const result = np.einsum('...i,...i->...', counting(2, 1, 2), counting(3, 2));
    assert.deepEqual(result.toArray(), [
      [1, 3, 5],
      [3, 13, 23],
    ]);
  });

  it('takes the diagonal of a repeated label', () => {
    assert.deepEqual(
      np
        .einsum('ii->i', [
          [1, 2],
          [3, 4],
        ])
        .toArray(),
      [1, 4],
    );
  });

  // From left to right, each of these needs a tensor past the limit of 2 ** 31 elements.
  const long = 2 ** 16;

  it('sums a label that one operand has before it multiplies', () => {
    const ones = np.ones(long);
    assert.equal(np.einsum('i,j->', ones, ones).item(), long ** 2);
  });

  it('finds the order with no large intermediate', () => {
    const tall = np.ones([long, 2]);
    const result = np.einsum('ia,ja,jb->ib', tall, tall, tall);
    assert.ok(result.equals(np.full([long, 2], 2 * long)));
  });

  it('finds such an order for many operands', () => {
    const tall = np.ones([long, 2], 'fp64');
    const result = np.einsum('ia,ja,jb,kb,kc,lc,ld,md,me,ie', ...Array(10).fill(tall));
    assert.equal(result.item(), (2 * long) ** 5);
  });

  it('takes hundreds of operands', () => {
    const letters = 'abcdefghijklmnopqrstuvwxyz';
    const terms = Array.from({ length: 300 }, (_, i) => letters[i % 26] + letters[(i + 1) % 26]);
    assert.equal(np.einsum(`${terms}->`, ...terms.map(() => np.eye(3))).item(), 3);
  });

  it('lets the terms between steps of halves pass their range', () => {
    const [large, small] = [1024, 2 ** -10].map((value) => np.full([2, 2], value, 'fp16'));
    const result = np.einsum('ij,jk,kl->il', large.slice(':1'), large, small);
    assert.deepEqual([result.dtype, result.toArray()], ['fp16', [[4096, 4096]]]);
  });

  it('sums a large batch of dot products in pieces', () => {
    for (const dtype of ['int8', 'fp16', 'fp64', 'bool']) {
      const [a, b] = [7, 5].map((period) => counting(3, 301, 500).mod(period).to(dtype));
      const products = a.to('fp64').mul(b);
      for (const [output, axes] of [
        ['ij', 2],
        ['jk', 0],
        ['j', [0, 2]],
        ['ik', 1],
      ]) {
        const result = np.einsum(`ijk,ijk->${output}`, a, b);
        assert.equal(result.dtype, dtype === 'int8' ? 'int32' : dtype);
        assert.ok(result.equals(products.sum(axes).to(result.dtype)), `${dtype} to ${output}`);
      }
    }
  });

  it('gives a contiguous product', () => {
    assert.ok(np.einsum('aij,ajk->kai', counting(2, 3, 4), counting(2, 4, 5)).isContiguous);
  });

  it('tells apart calls that differ only in shape, past the size of its cache', () => {
    for (let size = 1; size < 600; size++)
      assert.equal(np.einsum('i,i', np.ones(size), np.ones(size)).item(), size);
  });

  it('names the shapes and the label at fault', () => {
    const mismatched = () => np.einsum('ij,jk', counting(2, 3), counting(4, 2));
    assertFails(mismatched, 'shape', 'einsum: ', '[2,3]', '[4,2]', "'j'");
    assertFails(
      () => np.einsum('i,j', np.ones(long), np.ones(long)),
      'shape',
      /^einsum: shape .* limit/,
    );
  });
});
