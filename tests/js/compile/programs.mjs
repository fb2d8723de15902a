// Seeded random programs, run plainly and compiled, and compared bit for bit.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { seed, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { gelu, relu } from 'synor-tensor/nn';
import { imag, real } from 'synor-tensor/numpy';

const DTYPES = 'bool int4 int8 int16 int32 int64 uint8 uint16 uint32 uint64 fp16 bf16'
  .split(' ')
  .concat(Array(8).fill('fp32'), Array(3).fill('fp64'), 'complex64', 'complex128');
const UNARY =
  'neg abs sign square sqrt rsqrt reciprocal exp log1p sin tanh erf floor ceil round trunc isNaN isFinite logicalNot bitwiseNot clone contiguous'.split(
    ' ',
  );
const BINARY =
  'add add add sub sub mul mul div floorDiv mod pow minimum maximum atan2 eq ne lt le gt ge logicalAnd logicalOr logicalXor bitwiseAnd bitwiseOr bitwiseXor shiftLeft'.split(
    ' ',
  );
const REDUCTIONS = 'sum sum sum mean min max norm prod var std any all argmin argmax'.split(' ');
const NUMBERS = [0, 1, 2, 3, -1, 0.5, -1.5, 0.1, 7, 100, 1e30, -0, Infinity];
const COMPLEX_NUMBERS = [
  { re: 0, im: 1 },
  { re: 0, im: -1.5 },
];
const EDGES = [0, -0, 1, -1, Infinity, -Infinity, NaN, 3e38, -3e38, 3e38, 1e-40, 1.7e308, -1.7e308];

/** Mulberry32, with helpers. */
function chooser(state) {
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t ^= t + Math.imul(t ^ (t >>> 7), 61 | t);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(next() * n);
  return { next, below, pick: (list) => list[below(list.length)] };
}

export const SMALL = [
  [],
  [1],
  [5],
  [37],
  [3, 3],
  [4, 50],
  [40, 3],
  [33, 2],
  [19, 10],
  [18, 18],
  [3, 40, 4],
  [2, 5, 17],
  [6, 7, 3, 2],
];
export const LARGE = [[70_001], [150, 151], [9000, 3], [5, 9000], [40, 300, 3], [20, 50, 40]];

function valuesFor({ below, next, pick }, shape, dtype) {
  const size = shape.reduce((a, b) => a * b, 1);
  const edges = pick([0, 0, 0.001, 0.2]);
  const isComplex = dtype.startsWith('complex');
  const values = Float64Array.from({ length: isComplex ? 2 * size : size }, () =>
    next() < edges ? pick(EDGES) : (next() - 0.4) * (below(8) ? 6 : 300),
  );
  return Tensor.from(values, { shape, dtype: isComplex ? 'complex128' : 'fp64' }).to(dtype, {
    copy: true,
  });
}

/** Gives a function from a seed to the inputs, which keep their layouts and change their values. */
function inputsFor(random, shapes) {
  const { below, pick } = random;
  const shape = pick(shapes);
  const common = pick(DTYPES);
  const makers = Array.from({ length: 2 + below(3) }, (_, i) => {
    const dtype = below(3) ? common : pick(DTYPES);
    const own = i && !below(3) ? shape.map((n) => (below(2) ? n : 1)).slice(below(2)) : shape;
    const form = own.length ? below(9) : 8;
    return (values, made, call) => {
      const make = (sizes) => valuesFor(values, sizes, dtype);
      if (form === 0) return make(own.toReversed()).T;
      if (form === 1) return make([...own, 3]).slice('...', call % 3);
      if (form === 2) return make(own).flip(-1);
      if (form === 3 && i) return made[0];
      if (form === 4 && i) return made[0].flip();
      const tensor = make(own);
      if (form === 6 && i)
        return (call % 2 && made[0].dtype.startsWith('complex') ? imag : real)(made[0]);
      if (form === 5) void tensor.data;
      return tensor;
    };
  });
  return (call, number) => {
    const values = chooser(number * 7 + call);
    const made = [];
    for (const make of makers) made.push(make(values, made, call));
    return made;
  };
}

/** One step, as a function of the values so far. */
function stepFor({ below, pick, next }, pool) {
  const recent = () => (below(2) ? pool.length - 1 - below(Math.min(3, pool.length)) : any());
  const any = () => below(pool.length);
  const [a, b, c] = [recent(), recent(), any()];
  const { shape, ndim } = pool[a];
  const number = pick(below(20) ? NUMBERS : COMPLEX_NUMBERS);
  const operand = below(3) ? (v) => v[b] : () => number;
  const axis = below(ndim);
  const cut = shape.map(() => pick([':', ':', '1:-1', '1:-1', '2:', ':-2', '::2', '::-1', 0]));
  const [unary, binary, reduction] = [pick(UNARY), pick(BINARY), pick(REDUCTIONS)];
  const over = pick([axis, axis, -1, undefined, [0, ndim - 1], [0, 1]]);
  const [dtype, keepDims, value] = [pick(DTYPES), !below(2), below(3)];
  const widths = shape.map(() => [below(3), below(3)]);
  const starts = widths.map(([before, after]) => below(before + after + 1));
  const window = shape.map((size, i) => `${starts[i]}:${starts[i] + size}`);
  const position = shape.map((size) => below(size));
  const weighted = [
    [5, (v) => v[a][unary]()],
    [12, (v) => v[a][binary](operand(v))],
    [2, (v) => Tensor.where(v[c].gt(0), v[a], operand(v))],
    [1, (v) => v[a].maskedFill(v[b].lt(1), value)],
    [1, (v) => v[a].clamp(value, operand(v))],
    [3, (v) => v[a].to(dtype)],
    [0.5, (v) => (keepDims ? relu : gelu)(v[a])],
    [2, (v) => v[a].slice(...cut)],
    [1, (v) => v[a].transpose(axis, -1)],
    [0.5, (v) => v[a].flatten()],
    [pool[a].dtype.startsWith('complex') ? 8 : 0, (v) => (keepDims ? real : imag)(v[a])],
    [0.5, (v) => v[a].unsqueeze(axis)],
    [0.3, (v) => v[a].unfold(axis, 2)],
    [4, (v) => v[a][reduction](over, { keepDims })],
    [0.7, (v) => v[a].pad(widths, value)],
    [1.5, (v) => v[a].pad(widths, value).slice(...window)],
    [0.5, (v) => Tensor.full(v[a].shape, value, dtype)],
    [0.3, () => Tensor.from([1, 2, 3], dtype)],
    [0.3, (v) => Tensor.randn(v[a].shape)],
    [0.5, (v) => v[a].cumsum(axis)],
    [1, (v) => v[a].assign(operand(v))],
    [0.3, (v) => v[a].slice(...cut).fill(value) && v[a]],
    [0.3, (v) => v[a].set(value, ...position) ?? v[a]],
    [1, (v) => v[a][binary](operand(v), { out: v[keepDims ? a : c] })],
    [1, (v) => v[a].slice(...cut).assign(v[b].slice(...cut).mul(2)) && v[a]],
    [
      1,
      (v) => {
        const copy = v[a].clone();
        copy.slice(...cut).assign(v[b].slice(...cut).add(1));
        return copy;
      },
    ],
  ];
  let at = next() * weighted.reduce((sum, [weight]) => sum + weight, 0);
  const [, step] = weighted.find(([weight]) => {
    at -= weight;
    return at <= 0;
  });
  const used = { a, b, c, unary, binary, reduction, over, dtype, keepDims, number, cut, widths };
  return Object.assign(step, { used });
}

/** Tries steps on real tensors, and keeps those that the ops accept. */
function programFor(random, inputs) {
  const pool = [...inputs];
  const steps = [];
  for (let tries = 0, length = 2 + random.below(14); steps.length < length && tries < 99; tries++) {
    const step = stepFor(random, pool);
    try {
      const made = step(pool);
      if (made.size > 300_000) continue;
      pool.push(made);
      steps.push(step);
    } catch (error) {
      if (error.name !== 'TensorError') throw error;
    }
  }
  const kept = [
    pool.length - 1,
    ...Array.from({ length: random.below(3) }, () => random.below(pool.length)),
  ];
  const program = (...values) => {
    for (const step of steps) values.push(step(values));
    return kept.map((at) => values[at]);
  };
  const text = () =>
    steps.map((step, i) => `${inputs.length + i}: ${step} ${JSON.stringify(step.used)}`).join('\n');
  return [program, () => `${text()}\nkept: ${kept}`];
}

/** A NaN's own bits are the host's choice, so all become one. */
function bitsOf(tensor) {
  if (tensor.dtype.startsWith('complex')) return [real(tensor), imag(tensor)].map(bitsOf);
  const isFloat = /^(fp|bf)/.test(tensor.dtype);
  const bytes = (isFloat ? tensor.maskedFill(tensor.isNaN(), NaN) : tensor).toBytes();
  return { dtype: tensor.dtype, shape: tensor.shape, strides: tensor.strides, bytes };
}

function outcomeOf(program, inputs, call) {
  seed(call);
  try {
    return [...program(...inputs), ...inputs].map(bitsOf);
  } catch (error) {
    if (error.name !== 'TensorError') throw error;
    return error.message;
  }
}

/** Gives the plan's text. */
export function checkProgram(number, shapes) {
  const random = chooser(number);
  const inputs = inputsFor(random, shapes);
  const [program, text] = programFor(random, inputs(0, number));
  const compiled = compile(program);
  for (let call = 0; call < 3; call++) {
    const expected = outcomeOf(program, inputs(call, number), call);
    // A negative integer exponent fails only where its result is used.
    if (typeof expected === 'string') continue;
    const actual = outcomeOf(compiled, inputs(call, number), call);
    const wrong = expected.findIndex((each, i) => !isDeepStrictEqual(each, actual[i]));
    if (wrong < 0) continue;
    const layouts = inputs(call, number).map((t) => `${t.dtype} [${t.shape}] by [${t.strides}]`);
    const fault = typeof actual === 'string' ? actual : `value ${wrong} differs`;
    assert.fail(
      `program ${number}, call ${call}: ${fault}\n${layouts.join('\n')}\n${text()}\n${explain(compiled)}`,
    );
  }
  return explain(compiled);
}
