// The forms that a slice of one axis is written in.
import { integer, isOptions, optionsOf } from '../arguments.ts';
import { MAX_SIZE, packSliceSpec, SLICE_OPEN, SliceKind } from '../engine/abi.ts';
import { fail, show } from '../engine/errors.ts';

// A bound past 32 bits means the same as one at their end.
function bound(name: string, value: unknown, omitted: number): number {
  if (value === undefined || value === null) return omitted;
  const near = typeof value === 'number' ? Math.max(-MAX_SIZE, Math.min(value, MAX_SIZE)) : value;
  return integer('slice', name, near, 'index');
}

function range(start: unknown, stop: unknown, step: unknown): number[] {
  return packSliceSpec({
    kind: SliceKind.range,
    start: bound('start', start, SLICE_OPEN),
    stop: bound('stop', stop, SLICE_OPEN),
    step: bound('step', step, 1),
  });
}

const plain = (kind: number, start = 0) => packSliceSpec({ kind, start, stop: 0, step: 0 });

const RANGE = /^([-+]?\d+)?:([-+]?\d+)?(?::([-+]?\d+)?)?$/;

/** A `syn_slice_spec`. */
export function encodeSpec(spec: unknown): number[] {
  if (spec === null) return plain(SliceKind.newAxis);
  if (spec === '...') return plain(SliceKind.ellipsis);
  if (typeof spec === 'number')
    return plain(SliceKind.index, integer('slice', 'index', spec, 'index'));
  if (isOptions(spec)) {
    const { start, stop, step } = optionsOf('slice', spec, ['start', 'stop', 'step']);
    return range(start, stop, step);
  }
  const match = typeof spec === 'string' ? RANGE.exec(spec.trim().replace(/\s*:\s*/g, ':')) : null;
  if (!match) {
    const forms = "an integer, 'start:stop:step', { start, stop, step }, '...' or null";
    fail('argument', 'slice', `${show(spec)} is not a slice; give each axis ${forms}`);
  }
  const [start, stop, step] = match.slice(1).map((digits) => digits && Number(digits));
  return range(start, stop, step);
}
