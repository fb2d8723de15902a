// Functions that choose each element from among their operands.
import { fail, isWatched, kind, Tensor } from '../../core.ts';
import type { Operand } from '../../tensor.ts';
import { type ArrayInput, operands, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isRealFloat } from '../dtypes/kinds.ts';
import { array, given, out } from '../parameters.ts';
import { nonzero } from '../searching/nonzero.ts';
import { byParts } from './parts.ts';

export interface ClipOptions {
  min?: ArrayInput | null;
  max?: ArrayInput | null;
  /** NumPy's older name for `min`. */
  aMin?: ArrayInput | null;
  /** NumPy's older name for `max`. */
  aMax?: ArrayInput | null;
  out?: Tensor;
}

function either(name: string, value: unknown, olderName: string, older: unknown): unknown {
  if (value === undefined || older === undefined) return value ?? older;
  return fail('argument', 'clip', `${name} and ${olderName} are the same bound; give only one`);
}

/** Limits each element to [min, max]; either may be `null`. NaN stays NaN. */
export function clip(
  a: ArrayInput,
  min?: ArrayInput | null | ClipOptions,
  max?: ArrayInput | null | ClipOptions,
  out?: Tensor | ClipOptions,
): Tensor;
export function clip(): Tensor {
  return numpy(
    'clip',
    arguments,
    () => [
      given('a'),
      kind.positionOrKey(given('min')),
      kind.positionOrKey(given('max')),
      out(),
      kind.key(given('aMin')),
      kind.key(given('aMax')),
    ],
    (a, min, max, out, aMin, aMax) => {
      const bounds = [either('min', min, 'aMin', aMin), either('max', max, 'aMax', aMax)];
      const present = bounds.filter((bound) => bound !== undefined);
      const [x, ...limits] = operands([typeof a === 'number' ? toTensor(a) : a, ...present]);
      const [low, high] = bounds.map((bound) => (bound === undefined ? null : limits.shift()));
      return toTensor(x).clamp(low as Operand | null, high as Operand | null, { out });
    },
  );
}

/** `x` where `condition` is nonzero, and `y` elsewhere. */
export function where(condition: ArrayInput, x: ArrayInput, y: ArrayInput): Tensor;
/** With only a condition, the indices of its nonzero elements, as `nonzero` gives them. */
export function where(condition: ArrayInput): Tensor[];
export function where(): Tensor | Tensor[] {
  return numpy(
    'where',
    arguments,
    () => [given('condition'), kind.optional(given('x')), kind.optional(given('y'))],
    (condition, x, y) => {
      const mask = toTensor(condition, 'fp64');
      if (x === undefined && y === undefined) return nonzero(mask);
      if (x === undefined || y === undefined)
        fail('argument', 'where', 'give both x and y, or neither');
      const [a, b] = operands([x, y]) as Operand[];
      return Tensor.where(mask, a, b);
    },
  );
}

export interface NanToNumOptions {
  /** With `false`, writes to `x` and returns it. */
  copy?: boolean;
  nan?: number;
  posinf?: number | null;
  neginf?: number | null;
}

function largestOf({ dtype }: Tensor): number {
  if (dtype === 'fp64') return Number.MAX_VALUE;
  return dtype === 'fp16' ? 65504 : 2 ** 128 - 2 ** (dtype === 'bf16' ? 120 : 104);
}

function withoutSpecials(x: Tensor, nan: number, posinf?: number, neginf?: number): Tensor {
  let result = x.clamp(-largestOf(x), largestOf(x)).maskedFill(x.isNaN(), nan);
  if (posinf !== undefined) result = result.maskedFill(x.eq(Infinity), posinf);
  return neginf === undefined ? result : result.maskedFill(x.eq(-Infinity), neginf);
}

/** Replaces NaN by 0, and infinities by the dtype's largest numbers, or each by the number given. */
export function nanToNum(
  x: ArrayInput,
  copy?: boolean | NanToNumOptions,
  nan?: number | NanToNumOptions,
  posinf?: number | null | NanToNumOptions,
  neginf?: number | null | NanToNumOptions,
): Tensor;
export function nanToNum(): Tensor {
  return numpy(
    'nanToNum',
    arguments,
    () => [
      array('x'),
      kind.positionOrKey(kind.flag('copy'), true),
      kind.positionOrKey(kind.real('nan'), 0),
      kind.positionOrKey(kind.real('posinf')),
      kind.positionOrKey(kind.real('neginf')),
    ],
    (x, copy, nan, posinf, neginf) => {
      // A gradient needs the values that are about to be overwritten.
      const source = !copy && isWatched() ? x.clone() : x;
      const result = byParts(source, (part) =>
        isRealFloat(part.dtype) ? withoutSpecials(part, nan, posinf, neginf) : part.clone(),
      );
      return copy ? result : x.assign(result);
    },
  );
}
