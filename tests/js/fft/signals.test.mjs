import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { blackman, dct, fftconvolve, hann, idct, istft, stft } from 'synor-tensor/fft';
import { assertFails, assertRelative } from '../support/assertions.mjs';

describe('istft of frames that are not centred', () => {
  const samples = [1, 2, 3, 4, 5, 6, 7, 8];
  function roundTrip(window) {
    const options = { hopLength: 2, center: false, window };
    return istft(stft(samples, 4, options), 4, options);
  }

  it('gives every sample back', () => {
    assertRelative(roundTrip([1, 1, 1, 1]), samples, 1e-6);
  });

  it("refuses Hann's window, which has no weight at the first sample", () => {
    assertFails(() => roundTrip(hann(4)), 'argument', 'istft', 'sample 0');
  });
});

it('a symmetric window mirrors itself to the last bit', () => {
  for (const n of [64, 401]) {
    const window = blackman(n, { periodic: false, dtype: 'fp64' });
    assert.ok(window.equals(window.flip()));
  }
});

it('fftconvolve of long boxes is a trapezoid', () => {
  const [long, short] = [100_003, 1001];
  const places = Tensor.arange(1, long + short, 1, 'fp64');
  const expected = places.minimum(places.flip()).minimum(short);
  const found = fftconvolve(Tensor.ones([long], 'fp64'), Tensor.ones([short]));
  assert.ok(found.allClose(expected, { rtol: 0, atol: 1e-11 }));
});

it('compile replays the functions on new values', () => {
  const run = (x) => [
    dct(x),
    idct(x),
    fftconvolve(x, [1, 2, 3], 'same'),
    stft(x, 8, { window: hann(8) }),
    istft(stft(x, 8), 8),
  ];
  const compiled = compile(run);
  for (const step of [1, 2, 3]) {
    const x = Tensor.arange(21).mul(step).sin();
    const expected = run(x);
    for (const [i, found] of compiled(x).entries())
      assert.ok(found.allClose(expected[i], { atol: 1e-5 }), `result ${i}`);
  }
});
