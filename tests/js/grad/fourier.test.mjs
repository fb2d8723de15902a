import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as fft from 'synor-tensor/fft';
import { grad } from 'synor-tensor/grad';
import { checkGradients, complexes, reals } from './differences.mjs';

const FUNCTIONS = { ...fft };
const TAKE_NO_TENSOR = ['fftfreq', 'rfftfreq', 'hann', 'hamming', 'blackman'];

const LINES = [
  [[4], {}],
  [[2, 3], { n: 5, norm: 'ortho' }],
  [[5, 2], { n: 4, axis: 0, norm: 'forward' }],
  [[2], { n: 1 }],
  [[0, 3], {}],
];
const GRIDS = [[[2, 3], { s: [3, 2], axes: [1, 0], norm: 'ortho' }]];

/** A row is a function, and what makes its inputs. */
const rowsOf = (name, calls, ...makers) =>
  calls.map(([shape, options], i) => [
    (x) => FUNCTIONS[name](x, options),
    () => [makers[i % makers.length](shape)],
  ]);
const each = (names, ...rest) =>
  Object.fromEntries(names.split(' ').map((name) => [name, rowsOf(name, ...rest)]));

const ROWS = {
  ...each('fft ifft irfft hfft dct idct', LINES, complexes, complexes, reals),
  ...each('rfft ihfft', LINES, reals),
  ...each('fftn ifftn irfftn fft2 ifft2 irfft2', GRIDS, complexes),
  ...each('rfftn rfft2', GRIDS, reals),
  ...each('fftshift ifftshift', [[[2, 3], {}]], complexes),
  fftconvolve: [
    [fft.fftconvolve, () => [reals([4]), reals([3])]],
    [(a, b) => fft.fftconvolve(a, b, 'same', 1), () => [complexes([2, 3]), reals([1, 2])]],
  ],
  stft: [
    [(x, window) => fft.stft(x, 4, { hopLength: 3, window }), () => [reals([7]), reals([4])]],
    [(x) => fft.stft(x, 3, { hopLength: 1, center: false }), () => [complexes([5])]],
  ],
  istft: [
    [(z) => fft.istft(z, 4, { hopLength: 3, length: 6 }), () => [complexes([3, 2])]],
    [
      (z, window) => fft.istft(z, 3, { hopLength: 2, window, returnComplex: true }),
      () => [complexes([3, 2]), reals([3], 0.5, 1)],
      { compiles: false },
    ],
  ],
};

test('every function of fft has rows', () => {
  assert.deepEqual([...Object.keys(ROWS), ...TAKE_NO_TENSOR].sort(), Object.keys(fft).sort());
});

for (const [name, rows] of Object.entries(ROWS)) {
  test(`the gradient of ${name}`, () => {
    for (const [i, [fn, makeInputs, options]] of rows.entries())
      checkGradients(fn, makeInputs, { order: i ? 1 : 2, ...options });
  });
}

test("the energy of a spectrum has the gradient that Parseval's theorem gives", () => {
  for (const dtype of ['fp16', 'fp32']) {
    const x = Tensor.from([1, -2, 3, 0.5], dtype);
    const found = grad((signal) => fft.fft(signal).abs().square().sum())(x);
    assert.equal(found.dtype, dtype);
    assert.ok(found.allClose(x.mul(8)));
  }
});
