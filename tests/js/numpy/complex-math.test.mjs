// What the sweep against NumPy cannot judge in elementwise ops on complex numbers.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';

const single = (re, im) => Tensor.from([{ re, im }], 'complex64');
const rounded = (re, im) => ({ re: Math.fround(re), im: Math.fround(im) });

describe('complex arithmetic', () => {
  it('divides without leaving the range on the way', () => {
    assert.deepEqual(single(2e-30, 2e-30).div(1e-30).item(), { re: 2, im: 2 });
    assert.deepEqual(single(4e30, 2e30).div(single(0, 2e30)).item(), { re: 1, im: -2 });
  });

  it('takes moduli and roots without leaving it either', () => {
    assert.ok(Math.abs(single(3e25, 4e25).abs().item() / 5e25 - 1) < 1e-7);
    assert.deepEqual(single(0, 8e30).sqrt().item(), rounded(2e15, 2e15));
    assert.equal(single(NaN, -Infinity).abs().item(), Infinity);
  });

  for (const dtype of ['complex64', 'complex128']) {
    it(`gives a ${dtype} the same answer whatever its neighbours are`, () => {
      const plain = Array.from({ length: 32 }, (_, i) => ({ re: Math.sin(i + 1), im: i / 7 - 2 }));
      const odd = [NaN, 0, Infinity, 1e300, 1e-310, 720, 3, 1];
      const mixed = plain.map((z, i) => (i % 2 ? { re: odd[(i >> 1) % 8], im: 0 } : z));
      const unary = [np.abs, np.sqrt, np.exp, np.log, np.sin, np.tanh, np.asin, np.atanh];
      for (const f of [...unary, (z) => z.pow(z), (z) => z.exp().div(z)]) {
        const evens = (list) =>
          f(Tensor.from(list, dtype))
            .toArray()
            .filter((_, i) => i % 2 === 0);
        assert.deepEqual(evens(mixed), evens(plain), f.name);
      }
    });
  }
});
