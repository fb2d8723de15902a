// Finds the edges of a colour image: grey, a Gaussian blur, Sobel's filters, and a stretch of the contrast.
import * as np from 'synor-tensor/numpy';

// biome-ignore format: it is a picture of the filter
const SOBEL = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]];

function filter(image, weights) {
  const [size] = weights.shape;
  const padded = np.pad(image, size >> 1, 'symmetric');
  const windows = padded.unfold(0, size).unfold(1, size); // sliding_window_view(padded, weights.shape)
  return np.einsum('ijkl,kl->ij', windows, weights);
}

/** From `uint8` pixels of shape [height, width, 3] to `uint8` of [height, width]. */
export function edges(pixels, sigma = 1) {
  const grey = np.dot(pixels, [0.299, 0.587, 0.114]);
  const bell = np.exp(np.square(np.arange(-2, 3)).div(-2 * sigma ** 2));
  const blurred = filter(grey, np.outer(bell, bell).div(np.sum(bell).square()));
  const sobel = np.array(SOBEL);
  const strength = np.hypot(filter(blurred, sobel), filter(blurred, sobel.T));
  const bright = np.percentile(strength, 98);
  return strength.mul(255).div(bright).to('uint8', { saturate: true }); // np.clip(np.rint(…), 0, 255)
}
