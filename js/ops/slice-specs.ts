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

function refuse(spec: unknown): never {
  const forms = "an integer, 'start:stop:step', { start, stop, step }, '...' or null";
  return fail('argument', 'slice', `${show(spec)} is not a slice; give each axis ${forms}`);
}

function parse(spec: string): number[] {
  const match = RANGE.exec(spec.trim().replace(/\s*:\s*/g, ':')) ?? refuse(spec);
  const [start, stop, step] = match.slice(1).map((digits) => digits && Number(digits));
  return range(start, stop, step);
}

// Parsing costs more than all the rest of a slice.
const parsed = new Map<string, number[]>();
const MAX_PARSED = 1024;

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
  if (typeof spec !== 'string') return refuse(spec);
  let words = parsed.get(spec);
  if (!words) {
    words = parse(spec);
    if (parsed.size >= MAX_PARSED) parsed.clear();
    parsed.set(spec, words);
  }
  return words;
}
