import { describe } from 'node:test';
import { Tensor } from 'synor-tensor';
import { itMatchesRuntime } from './support.mjs';

const integer = (value) => Tensor.scalar(value, 'int64');

const transform = (call, shape, weights = {}, opset = 17) => ({
  name: `${call} of [${shape}] in opset ${opset}`,
  opset,
  graph: `(float[${shape}] x) => (float[] y) { y = ${call} }`,
  weights: () => weights,
  feeds: () => ({ x: Tensor.randn(shape) }),
  tolerance: 1e-4,
});

const made = (call, weights) => ({
  name: call,
  opset: 17,
  graph: `() => (float[] y) { y = ${call} }`,
  weights: () => weights,
  feeds: () => ({}),
});

const framing = { hop: integer(3), n: integer(8), w: Tensor.linspace(0.1, 1, 8) };

describe('signal operators', () =>
  itMatchesRuntime([
    transform('DFT(x)', [2, 6, 5, 2]),
    transform('DFT(x)', [2, 6, 5, 2], {}, 20),
    transform('DFT<axis = 2, onesided = 1>(x, n)', [2, 3, 5, 1], { n: integer(8) }),
    transform('DFT<inverse = 1>(x, n, a)', [2, 9, 3, 2], { n: integer(6), a: integer(-3) }, 20),
    transform('STFT(x, hop, w)', [2, 30, 1], framing),
    transform('STFT(x, hop, w, n)', [2, 30], framing),
    transform('STFT<onesided = 0>(x, hop, "", n)', [1, 30, 2], framing),
    made('HammingWindow<periodic = 0>(n)', { n: integer(9) }),
    made('BlackmanWindow(n)', { n: integer(10) }),
    made('MelWeightMatrix(bands, n, rate, low, high)', {
      bands: integer(40),
      n: integer(128),
      rate: integer(16000),
      low: Tensor.scalar(20),
      high: Tensor.scalar(7600),
    }),
  ]));
