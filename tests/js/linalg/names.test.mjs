import assert from 'node:assert/strict';
import { it } from 'node:test';
import * as fft from 'synor-tensor/fft';
import * as linalg from 'synor-tensor/linalg';

// The extensions of the Array API standard 2025.12.
const STANDARD_LINALG = `
  cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul matrixNorm matrixPower matrixRank
  matrixTranspose outer pinv qr slogdet solve svd svdvals tensordot trace vecdot vectorNorm`;
const STANDARD_FFT = `
  fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftfreq rfftfreq fftshift ifftshift`;

const MORE_LINALG = 'lu lstsq norm cond polyfit expm solveTriangular';
const MORE_FFT = 'fft2 ifft2 rfft2 irfft2 dct idct fftconvolve stft istft hann hamming blackman';

const namesIn = (...texts) => texts.join(' ').trim().split(/\s+/).sort();

it("linalg has the standard's functions and the promised ones, and no others", () => {
  assert.deepEqual(Object.keys(linalg).sort(), namesIn(STANDARD_LINALG, MORE_LINALG));
});

it("fft has the standard's functions and the promised ones, and no others", () => {
  assert.deepEqual(Object.keys(fft).sort(), namesIn(STANDARD_FFT, MORE_FFT));
});
