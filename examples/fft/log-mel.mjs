// The log-mel spectrogram that Whisper takes, from the bytes of a WAV file.
import { hann, irfft, rfft, rfftfreq, stft } from 'synor-tensor/fft';
import * as np from 'synor-tensor/numpy';
import { readWav } from './wav.mjs';

const RATE = 16_000;
const SECONDS = 30;
const [FRAME, HOP] = [400, 160];

// Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
const [KNEE_HZ, KNEE_MELS, LOG_STEP] = [1000, 15, Math.log(6.4) / 27];

/** Triangles of equal area, evenly spaced in mels, as [bands, bins]. */
function melFilters(bands) {
  const topMels = KNEE_MELS + Math.log(RATE / 2 / KNEE_HZ) / LOG_STEP;
  const mels = np.linspace(0, topMels, bands + 2, { dtype: 'fp64' }).unsqueeze(1);
  const aboveKnee = mels.sub(KNEE_MELS).mul(LOG_STEP).exp().mul(KNEE_HZ);
  const corners = np.where(mels.lt(KNEE_MELS), mels.mul(KNEE_HZ / KNEE_MELS), aboveKnee);
  const [left, peak, right] = [':-2', '1:-1', '2:'].map((rows) => corners.slice(rows));
  const hertz = rfftfreq(FRAME, 1 / RATE);
  const rising = hertz.sub(left).div(peak.sub(left));
  const falling = right.sub(hertz).div(right.sub(peak));
  return rising.minimum(falling).maximum(0).mul(2).div(right.sub(left)).to('fp32');
}

/** Cutting or padding the spectrum changes the rate. */
const resampled = (samples, length) =>
  irfft(rfft(samples, { n: length, norm: 'forward' }), { n: SECONDS * RATE, norm: 'forward' });

/** Each 30 seconds as one channel at 16 kHz. The last are filled up with silence. */
export function* piecesOf(wavBytes) {
  const { samples, rate } = readWav(wavBytes);
  const length = SECONDS * rate;
  for (let start = 0; start < samples.size; start += length) {
    const piece = samples.slice({ start, stop: start + length });
    yield rate === RATE ? np.pad(piece, [0, length - piece.size]) : resampled(piece, length);
  }
}

/** Of shape [bands, 3000]. Whisper has 80 bands, and 128 from large-v3 on. */
export function logMel(samples, bands = 80) {
  const spectra = stft(samples, FRAME, { hopLength: HOP, window: hann(FRAME) });
  const power = spectra.slice(':', ':-1').abs().square();
  const logs = np.log10(melFilters(bands).matmul(power).maximum(1e-10));
  return logs.maximum(logs.max().sub(8)).add(4).div(4);
}
