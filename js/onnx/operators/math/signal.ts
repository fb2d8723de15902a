// Fourier transforms, windows and mel filters. ONNX keeps a complex number's parts on a last axis.
import { Tensor } from '../../../core.ts';
import { fft, ifft, irfft, rfft } from '../../../fft/index.ts';
import { widened } from '../../../nn/composed.ts';
import { complex, imag, real } from '../../../numpy/index.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { invalid } from '../../refuse.ts';
import { axisIn, numberOf } from '../../values.ts';

function joined(parts: Tensor): Tensor {
  const count = parts.shape[parts.ndim - 1];
  if (count !== 1 && count !== 2)
    invalid(`the signal's last axis must have size 1 or 2, but its shape is [${parts.shape}]`);
  const part = (i: number) => widened(parts.slice('...', i));
  return count === 1 ? part(0) : complex(part(0), part(1));
}

const parted = (z: Tensor): Tensor =>
  z.dtype.startsWith('complex') ? Tensor.stack([real(z), imag(z)], -1) : z.unsqueeze(-1);

/** A sum of cosines, with alternating signs. */
function cosines(
  size: Tensor,
  { periodic = 1, output_datatype = 1 },
  weights: readonly number[],
): Tensor {
  const count = numberOf(size);
  if (count < 0) invalid(`size must not be negative, but is ${count}`);
  const angles = Tensor.arange(count, 'fp64').mul((2 * Math.PI) / (periodic ? count : count - 1));
  const term = (weight: number, k: number) =>
    angles
      .mul(k)
      .cos()
      .mul(k % 2 ? -weight : weight);
  return weights
    .map(term)
    .reduce((sum, each) => sum.add(each))
    .to(dtypeOf(output_datatype));
}

const MelWeightMatrix: Operator = (inputs, { output_datatype = 1 }) => {
  const [bands, length, rate, lowest, highest] = inputs.map((input) => numberOf(input));
  const [low, high] = [lowest, highest].map((hertz) => Math.log1p(hertz / 700));
  const mels = Tensor.arange(bands + 2, 'fp64')
    .mul((high - low) / (bands + 2))
    .add(low);
  const corners = mels
    .expm1()
    .mul(700 * (length + 1))
    .floorDiv(rate);
  const [left, peak, right] = [':-2', '1:-1', '2:'].map((part) => corners.slice(part));
  const bins = Tensor.arange(Math.floor(length / 2) + 1, 'fp64').unsqueeze(1);
  // A side of no width falls to zero at the next bin.
  const drop = (corner: Tensor) => bins.sub(peak).div(corner.sub(peak).abs().maximum(1));
  const drops = drop(right).maximum(drop(left).neg());
  return Tensor.scalar(1, 'fp64').sub(drops).maximum(0).to(dtypeOf(output_datatype));
};

export const signal: Operators = {
  DFT([x, length, along], { axis = 1, inverse, onesided }, { opset }) {
    const at = axisIn(opset < 20 ? axis : numberOf(along, -2), x.ndim);
    if (at === x.ndim - 1) invalid('the axis must not be the last, which holds the complex parts');
    const [forward, backward] = onesided ? [rfft, irfft] : [fft, ifft];
    // The standard's tolerance for a spectrum's terms that cancel is finer than the rounding of fp32.
    const input = joined(inverse ? x : x.to('fp64'));
    const result = (inverse ? backward : forward)(input, length && numberOf(length), at);
    return parted(result).to(x.dtype);
  },
  STFT([x, step, window, length], { onesided = 1 }) {
    // Exporters leave out the last axis of a real signal.
    // In doubles a faint bin does not cancel to zero, of which models take the phase as 0 / 0.
    const precise = x.to('fp64');
    const samples = x.ndim === 2 ? precise : joined(precise);
    const size = numberOf(length, window?.size ?? x.shape[1]);
    if (window && window.size !== size)
      invalid(`the window has ${window.size} weights, but frame_length is ${size}`);
    const frames = samples.unfold(1, size, numberOf(step));
    return parted((onesided ? rfft : fft)(window ? frames.mul(window) : frames)).to(x.dtype);
  },
  HannWindow: ([size], attributes) => cosines(size, attributes, [0.5, 0.5]),
  BlackmanWindow: ([size], attributes) => cosines(size, attributes, [0.42, 0.5, 0.08]),
  HammingWindow([size], attributes, { opset }) {
    const { alpha = 0.54, beta = 0.46 } = attributes;
    return cosines(size, attributes, opset < 29 ? [25 / 46, 21 / 46] : [alpha, beta]);
  },
  MelWeightMatrix,
};
