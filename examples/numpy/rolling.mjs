// Hampel's filter: a sample far from the median of its neighbours is an outlier, and takes that median.
import * as np from 'synor-tensor/numpy';

// Makes the median absolute deviation of normal noise equal its standard deviation.
const TO_SIGMA = 1.4826;

export function despike(series, reach = 3, sigmas = 3) {
  const width = 2 * reach + 1;
  const padded = np.pad(series, reach, 'reflect'); // np.pad(series, reach, 'reflect')
  const windows = padded.unfold(0, width); // sliding_window_view(padded, width)
  const median = np.median(windows, 1); // np.median(windows, 1)
  const spread = np.median(np.abs(windows.sub(median.slice(':', null))), 1); // median[:, None]
  const isOutlier = np.abs(series.sub(median)).gt(spread.mul(sigmas * TO_SIGMA));
  const clean = np.where(isOutlier, median, series);
  const weights = np.full(width, 1 / width, series.dtype);
  return {
    outliers: np.flatnonzero(isOutlier),
    clean,
    trend: np.convolve(clean, weights, 'valid'),
  };
}
