// The rules of `numpy`'s interpolation and convolution.
import { Tensor } from '../../core.ts';
import { again } from '../again.ts';
import { chain, conj } from '../chain.ts';
import type { Rule, Rules } from '../rule.ts';

/** The segment of each `x`, and how far along it that is, come from interpolating the knots' numbers. */
const interp: Rule = (gradient, call) => {
  const [x, xp] = [call.at(0).flatten(), call.at(1).to('fp64')];
  const [g, count] = [gradient.flatten().to('fp64'), xp.size];
  const places = again(call.op, x, xp, Tensor.arange(count, 'fp64'), -1, count);
  const [isBefore, isAfter] = [places.lt(0), places.gt(count - 1)];
  const held = places.maskedFill(isBefore, 0).maskedFill(isAfter, count - 1);
  const low = held
    .maskedFill(held.isNaN(), 0)
    .to('int32')
    .minimum(Math.max(count - 2, 0));
  const high = low.add(1).minimum(count - 1);
  const share = held.sub(low);
  const toKnots = (values: Tensor) =>
    Tensor.zeros([count], 'fp64')
      .indexAdd(low, chain(values, share.neg().add(1)))
      .indexAdd(high, chain(values, share));
  const rise = (line: Tensor) => line.take(high).sub(line.take(low));
  const byPlace = () => {
    const widths = rise(xp);
    const isFlat = isBefore.logicalOr(isAfter).logicalOr(widths.eq(0));
    return chain(g, rise(call.at(2).to('fp64')).div(widths).maskedFill(isFlat, 0));
  };
  const byHeight = () => {
    const inner = call.at(3) === undefined ? g : g.maskedFill(isBefore, 0);
    return call.at(4) === undefined ? inner : inner.maskedFill(isAfter, 0);
  };
  return [
    () => byPlace().reshape(gradient.shape),
    () => toKnots(byPlace().neg()),
    () => toKnots(byHeight()),
  ];
};

const correlate: Rule = (g, call) => {
  const [[length], [taps], first] = [
    call.formOf(0).shape,
    call.formOf(1).shape,
    call.at<number>(2),
  ];
  return [
    () => again(call.op, g, conj(call.at(1)).flip(), 1 - taps - first, length),
    () => again(call.op, conj(call.at(0)), g, first, taps),
  ];
};

export const series: Rules = { interp, correlate };
