// Interpolation: which elements lie around a coordinate, and what each one weighs.
import { Tensor } from '../../../core.ts';

export interface Filter {
  /** The distance from which on the weight is zero. */
  readonly reach: number;
  weigh(distance: Tensor): Tensor;
}

/** Both have the coordinates' shape after a first axis of taps. The places are floats, and may lie outside. */
export interface Taps {
  readonly places: Tensor;
  readonly weights: Tensor;
}

export const LINEAR: Filter = { reach: 1, weigh: (d) => d.neg().add(1).maximum(0) };

/** Keys's filter. */
export const cubic = (a: number): Filter => ({
  reach: 2,
  weigh(distance) {
    const d = distance.minimum(2);
    const near = d
      .mul(a + 2)
      .sub(a + 3)
      .mul(d.square())
      .add(1);
    return Tensor.where(d.le(1), near, d.sub(2).square().mul(d.sub(1)).mul(a));
  },
});

/** A `scale` below 1 widens the filter. */
export function tapsAround(at: Tensor, { reach, weigh }: Filter, scale = 1): Taps {
  const half = Math.ceil(reach / scale);
  const steps = Tensor.arange(1 - half, half + 1, 1, at.dtype);
  const places = at.floor().add(steps.reshape([2 * half, ...at.shape.map(() => 1)]));
  return { places, weights: weigh(places.sub(at).abs().mul(scale)) };
}

export const isInside = (places: Tensor, length: number): Tensor =>
  places.ge(0).logicalAnd(places.le(length - 1));

/** The elements at `places` along an axis, whose ends repeat. */
export const takeClamped = (x: Tensor, places: Tensor, axis: number): Tensor =>
  x.take(places.clamp(0, x.shape[axis] - 1).to('int32'), axis);

/** `values` with axes of size 1 after it, so that its last axis meets `axis` of `x`. */
export const alongAxis = (values: Tensor, x: Tensor, axis: number): Tensor =>
  values.reshape([...values.shape, ...x.shape.slice(axis + 1).map(() => 1)]);

/** `x` with each tap's share in place of `axis`. */
export const sharesOf = (x: Tensor, { places, weights }: Taps, axis: number): Tensor =>
  takeClamped(x, places, axis).mul(alongAxis(weights, x, axis));

/** The dtype in which `x` is interpolated. */
export const floatFor = ({ dtype }: Tensor) => (dtype === 'fp64' ? dtype : 'fp32');
