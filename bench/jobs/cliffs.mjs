// Times our ops one at a time, in any dtype, layout and size.
import { scope, seed, Tensor } from 'synor-tensor';
import { EVERY_OP } from '../every-op.mjs';
import { sizeOf } from '../harness/inputs.mjs';

const MIN_CALLS = 3;

const squareOf = (size) => Array(2).fill(Math.round(Math.sqrt(size)));

/** Each gives a tensor of about `size` elements, as a view of what `make(shape)` returns. */
const LAYOUTS = {
  vector: (make, size) => make([size]),
  contiguous: (make, size) => make(squareOf(size)),
  '[N, 3]': (make, size) => make([Math.round(size / 3), 3]),
  '[N, 3] of [N, 4]': (make, size) => make([Math.round(size / 3), 4]).slice(':', ':3'),
  transposed: (make, size) => make(squareOf(size)).T,
  reversed: (make, size) => make(squareOf(size)).flip(),
  stepped: (make, size) => make(squareOf(size).map((side) => 2 * side)).slice('::2', '::2'),
  'row broadcast': (make, size) => make(squareOf(size).with(0, 1)).expand(squareOf(size)),
  'column broadcast': (make, size) => make(squareOf(size).with(1, 1)).expand(squareOf(size)),
};

function makeOperands({ dtype, layout, state, size: wanted }) {
  // Positive and varied, so that logarithms are finite and a sort has work to do.
  const subject = (shape) => {
    if (dtype === 'bool') return Tensor.bernoulli(shape, 0.5, dtype);
    if (dtype.includes('int')) return Tensor.uniform(shape, 1, dtype === 'int4' ? 7 : 127, dtype);
    return Tensor.uniform(shape, 0.5, 4, dtype);
  };
  const small = (shape) => Tensor.uniform(shape, 1, 4).to(dtype);
  const below = (limit, shape) => Tensor.uniform(shape, 0, limit, 'int32');

  const a = LAYOUTS[layout](subject, wanted);
  if (state === 'exposed') a.data;
  const { shape } = a;
  const size = sizeOf(shape);
  const [rows, columns] = [shape[0], shape.at(-1)];
  const mask = Tensor.bernoulli(shape, 0.5, 'bool');
  return {
    Tensor,
    dtype,
    shape,
    size,
    side: squareOf(size)[0],
    a,
    b: small(shape),
    twin: a.clone(),
    target: a.clone(),
    zeros: Tensor.zeros(shape, dtype),
    square: subject(squareOf(size)),
    flat: subject([size]),
    line: small([columns]),
    mask,
    sparse: mask.to(dtype),
    indices: below(columns, shape),
    fewIndices: below(
      Math.min(rows, columns),
      shape.map(() => 2),
    ),
    lineIndices: below(columns, [columns]),
    rowIndices: below(rows, [rows]),
    values: a.toTypedArray(),
    bytes: a.toBytes(),
    payload: a.serialize(),
  };
}

/** The best call, since noise only slows. */
function bestMs(call, operands, durationMs) {
  let best = Number.POSITIVE_INFINITY;
  const end = performance.now() + durationMs;
  for (let calls = 0; calls < MIN_CALLS || performance.now() < end; calls++) {
    scope(() => {
      const start = performance.now();
      call(operands);
      best = Math.min(best, performance.now() - start);
    });
  }
  return best;
}

/** By op: { ns } per element, { lacksDtype }, or { error }. */
export function timeOps(names, setting, durationMs) {
  seed(0);
  const cells = {};
  scope(() => {
    const operands = makeOperands(setting);
    for (const name of names) {
      try {
        cells[name] = { ns: (bestMs(EVERY_OP[name], operands, durationMs) * 1e6) / operands.size };
      } catch (error) {
        cells[name] = error.code === 'dtype' ? { lacksDtype: true } : { error: error.message };
      }
    }
  });
  return cells;
}
