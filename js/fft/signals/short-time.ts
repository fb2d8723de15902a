// The short-time Fourier transform and its inverse, as PyTorch's.
import { fail, kind, scope, show, Tensor } from '../../core.ts';
import { type ArrayInput, together } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { isComplex, partOf } from '../../numpy/dtypes/kinds.ts';
import { given } from '../../numpy/parameters.ts';
import { requireRank } from '../../numpy/shapes/axis.ts';
import { oneOf } from '../../numpy/shapes/parameters.ts';
import { fft, ifft, irfft, rfft } from '../transforms/index.ts';
import { inexact, padded, requirePositive, resized } from './operands.ts';

export interface FrameOptions {
  /** The samples from one frame to the next. The default is a quarter of `nFft`. */
  hopLength?: number | null;
  /** The window's length, by default `nFft`. A shorter window lies in the middle of the frame. */
  winLength?: number | null;
  /** Real weights, such as `hann(nFft)`. The default is ones. */
  window?: ArrayInput | null;
  /** Whether frame t has its middle at sample t·hopLength, as by default, or its start. */
  center?: boolean;
  /** Whether the spectra are divided by √nFft. */
  normalized?: boolean;
}

export interface StftOptions extends FrameOptions {
  /** What lies beyond the ends of a centred signal: its mirror image, as by default, or zeros. */
  padMode?: 'reflect' | 'constant';
  /** Whether only the bins up to nFft/2 are kept, as by default for a real signal. */
  onesided?: boolean | null;
}

export interface IstftOptions extends FrameOptions {
  /** The signal is cut to this length, or filled up with zeros. */
  length?: number | null;
  /** Whether the signal is complex, which needs all `nFft` bins. */
  returnComplex?: boolean;
}

/** PyTorch's bound, below which the windows count as having missed a sample. */
const LEAST_COVER = 1e-11;

const framing = (name: string) =>
  [
    given(name),
    kind.integer('nFft'),
    kind.positionOrKey(kind.integer('hopLength')),
    kind.key(kind.integer('winLength')),
    kind.key(given('window')),
    kind.key(kind.flag('center'), true),
    kind.key(kind.flag('normalized'), false),
  ] as const;

function hopOf(op: string, nFft: number, hop = Math.floor(nFft / 4)): number {
  requirePositive(op, 'nFft', nFft);
  requirePositive(op, 'hopLength', hop);
  return hop;
}

/** The operand, and a window of `nFft` weights in its precision. */
function withWindow(
  op: string,
  input: unknown,
  window: unknown,
  nFft: number,
  length = nFft,
): Tensor[] {
  if (length < 1 || length > nFft)
    fail('argument', op, `winLength must be from 1 to nFft, ${nFft}, not ${length}`);
  const x = inexact(together([input])[0]);
  const ones = () => Tensor.ones([length], partOf(x.dtype));
  const weights =
    window === undefined ? ones() : together([Tensor.zeros([], partOf(x.dtype)), window])[1];
  if (isComplex(weights.dtype)) fail('dtype', op, `the window must be real, not ${weights.dtype}`);
  if (`${weights.shape}` !== `${length}`)
    fail(
      'shape',
      op,
      `the window needs shape [${length}], not ${show(weights.shape)}; a shorter one needs winLength`,
    );
  const before = Math.floor((nFft - length) / 2);
  return [x, padded(weights.to(partOf(x.dtype)), before, nFft - length - before)];
}

function mirrored(x: Tensor, width: number): Tensor {
  const length = x.shape[x.ndim - 1];
  if (width >= length)
    fail(
      'shape',
      'stft',
      `cannot mirror ${width} samples of only ${length}; pass { padMode: 'constant' }`,
    );
  const mirror = (start: number) => x.slice('...', { start, stop: start + width }).flip(-1);
  return Tensor.concat([mirror(1), x, mirror(length - 1 - width)], -1);
}

/** The spectra of overlapping frames along the last axis, with shape [..., bins, frames]. */
export function stft(
  x: ArrayInput,
  nFft: number,
  hopLength?: number | null | StftOptions,
  options?: StftOptions,
): Tensor;
export function stft(): Tensor {
  return numpy(
    'stft',
    arguments,
    () => [
      ...framing('x'),
      kind.key(oneOf('padMode', ['reflect', 'constant']), 'reflect'),
      kind.key(kind.flag('onesided')),
    ],
    (input, nFft, hopLength, winLength, window, isCentred, isNormalized, padMode, onesided) => {
      const hop = hopOf('stft', nFft, hopLength);
      const [x, weights] = withWindow('stft', input, window, nFft, winLength);
      requireRank('stft', x, 1);
      if (onesided && isComplex(x.dtype))
        fail('dtype', 'stft', 'the spectrum of a complex signal has two sides; leave out onesided');
      const margin = isCentred ? Math.floor(nFft / 2) : 0;
      const extended = () =>
        padMode === 'reflect' ? mirrored(x, margin) : padded(x, margin, margin);
      const signal = margin ? extended() : x;
      if (signal.shape[x.ndim - 1] < nFft)
        fail(
          'shape',
          'stft',
          `a signal of shape ${show(x.shape)} is too short for a frame of ${nFft}`,
        );
      const frames = signal.unfold(-1, nFft, hop).mul(weights);
      const transform = (onesided ?? !isComplex(x.dtype)) ? rfft : fft;
      return transform(frames, { norm: isNormalized ? 'ortho' : 'backward' }).transpose(-2, -1);
    },
  );
}

/** Sums frames of shape [..., count, size] that start `hop` apart, one hop's worth of every frame at a time. */
function overlapAdded(frames: Tensor, hop: number): Tensor {
  const [count, size] = frames.shape.slice(-2);
  const batch = frames.shape.slice(0, -2);
  const pieces = Math.ceil(size / hop);
  const rows = Tensor.zeros([...batch, count + pieces - 1, hop], frames.dtype);
  for (let piece = 0; piece < pieces; piece++) {
    scope(() => {
      const [start, stop] = [piece * hop, Math.min((piece + 1) * hop, size)];
      const sums = rows.slice('...', { start: piece, stop: piece + count }, { stop: stop - start });
      sums.add(frames.slice('...', { start, stop }), { out: sums });
    });
  }
  return resized(rows.reshape([...batch, (count + pieces - 1) * hop]), size + (count - 1) * hop);
}

function requireCover(cover: Tensor): void {
  const missed = cover.ge(LEAST_COVER).toTypedArray('uint8').indexOf(0);
  if (missed >= 0)
    fail(
      'argument',
      'istft',
      `no window has weight at sample ${missed}; centre the frames, or take a shorter hop or another window`,
    );
}

function requireSpectra(z: Tensor, nFft: number, isSignalComplex: boolean): void {
  if (!isComplex(z.dtype)) fail('dtype', 'istft', `needs complex spectra, not ${z.dtype}`);
  requireRank('istft', z, 2);
  const [bins, count] = z.shape.slice(-2);
  const needed = isSignalComplex ? nFft : Math.floor(nFft / 2) + 1;
  if ((bins !== needed && bins !== nFft) || count === 0)
    fail(
      'shape',
      'istft',
      `needs shape [..., ${needed}, frames], with a frame or more, not ${show(z.shape)}`,
    );
}

/** The signal whose `stft` is nearest to `z`, given the same options. It is an error if the windows miss a sample. */
export function istft(
  z: ArrayInput,
  nFft: number,
  hopLength?: number | null | IstftOptions,
  options?: IstftOptions,
): Tensor;
export function istft(): Tensor {
  return numpy(
    'istft',
    arguments,
    () => [
      ...framing('z'),
      kind.key(kind.integer('length')),
      kind.key(kind.flag('returnComplex'), false),
    ],
    (
      input,
      nFft,
      hopLength,
      winLength,
      window,
      isCentred,
      isNormalized,
      length,
      isSignalComplex,
    ) => {
      const hop = hopOf('istft', nFft, hopLength);
      const [z, weights] = withWindow('istft', input, window, nFft, winLength);
      requireSpectra(z, nFft, isSignalComplex);
      if (hop > (winLength ?? nFft))
        fail(
          'argument',
          'istft',
          `a hopLength of ${hop} leaves gaps between windows of ${winLength ?? nFft}`,
        );
      if (length !== undefined) requirePositive('istft', 'length', length);

      const norm = isNormalized ? 'ortho' : 'backward';
      const frames = (isSignalComplex ? ifft : irfft)(z.transpose(-2, -1), { n: nFft, norm });
      const count = z.shape[z.ndim - 1];
      const start = isCentred ? Math.floor(nFft / 2) : 0;
      const stop = length ? start + length : nFft + (count - 1) * hop - start;
      const summed = (parts: Tensor) => overlapAdded(parts, hop).slice('...', { start, stop });
      const cover = summed(weights.square().expand([count, nFft]));
      // Ones cover every sample, and not reading them lets `compile` trace the call.
      if (window !== undefined || winLength !== undefined) requireCover(cover);
      const signal = summed(frames.mul(weights)).div(cover);
      return length ? resized(signal, length) : signal;
    },
  );
}
