import type { Tensor } from '../../core.ts';

/**
 * Rounds to a multiple of about 1e-28 in `fp32`. An average whose gradient stays zero, as behind a dead
 * ReLU, would otherwise decay to a subnormal number, stick there, and slow every later step.
 */
export function coarsened(average: Tensor): Tensor {
  const offset = average.dtype === 'fp64' ? 2 ** -800 : 2 ** -70;
  return average.add(offset).sub(offset);
}
