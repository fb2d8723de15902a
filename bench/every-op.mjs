// One call for each op that touches elements, named after its method. A call takes the operands
// that jobs/cliffs.mjs makes; `a` is the subject, in the layout under test.
import { opsByEntry } from '../scripts/lib/definitions.mjs';

const ops = Object.values(opsByEntry().index);

/** The operand for each parameter that a plain call needs. */
const OPERANDS = { this: 'a', other: 'b', mask: 'mask', shape: 'shape' };

const neededBy = ({ parameters }) => parameters.filter(({ isOptional }) => !isOptional);

function plainCall(op) {
  const names = neededBy(op).map(({ name }) => OPERANDS[name]);
  if (op.isMethod) return (given) => given.a[op.name](...names.slice(1).map((name) => given[name]));
  return (given) => given.Tensor[op.name](...names.map((name) => given[name]), given.dtype);
}

// These take the same time for any number of elements.
const UNTIMED = ['scalar', 'get', 'set', 'item', 'data', 'borrow', 'toString'];
const timed = ops.filter(({ name, effect }) => effect !== 'views' && !UNTIMED.includes(name));

const DERIVED = Object.fromEntries(
  timed
    .filter((op) => neededBy(op).every(({ name }) => name in OPERANDS) && op.name !== 'matmul')
    .map((op) => [op.name, plainCall(op)]),
);

const each = (names, callOf) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, callOf(name)]));

const alongAxes = (name) => ({
  [`${name} first axis`]: ({ a }) => a[name](0),
  [`${name} last axis`]: ({ a }) => a[name](-1),
});

// The rest need other operands than the plain ones, or are worth timing in more ways.
export const EVERY_OP = {
  ...DERIVED,
  full: ({ Tensor, shape, dtype }) => Tensor.full(shape, 1, dtype),
  arange: ({ Tensor, size, dtype }) => Tensor.arange(size, dtype),
  linspace: ({ Tensor, size, dtype }) => Tensor.linspace(0, 1, size, dtype),
  eye: ({ Tensor, side, dtype }) => Tensor.eye(side, dtype),
  uniform: ({ Tensor, shape, dtype }) => Tensor.uniform(shape, 0, 7, dtype),
  normal: ({ Tensor, shape, dtype }) => Tensor.normal(shape, 3, 2, dtype),
  bernoulli: ({ Tensor, shape, dtype }) => Tensor.bernoulli(shape, 0.5, dtype),
  randperm: ({ Tensor, size }) => Tensor.randperm(size),
  multinomial: ({ b }) => b.multinomial(b.shape.at(-1)),

  from: ({ Tensor, values, dtype }) => Tensor.from(values, dtype, { copy: true }),
  fromBytes: ({ Tensor, bytes, shape, dtype }) => Tensor.fromBytes(bytes, shape, dtype),
  deserialize: ({ Tensor, payload }) => Tensor.deserialize(payload),
  'contiguous of a transpose': ({ square }) => square.T.contiguous(),
  ...Object.fromEntries(
    ['fp64', 'fp32', 'fp16', 'bf16', 'int64', 'int32', 'int8', 'bool'].map((dtype) => [
      `to ${dtype}`,
      ({ a }) => a.to(dtype, { copy: true }),
    ]),
  ),
  concat: ({ Tensor, a, b }) => Tensor.concat([a, b], -1),
  stack: ({ Tensor, a, b }) => Tensor.stack([a, b]),
  tile: ({ a }) => a.tile(2),
  pad: ({ a }) => a.pad(1),
  ...each(
    'tril triu',
    (name) =>
      ({ square }) =>
        square[name](),
  ),
  assign: ({ target, a }) => void target.assign(a),
  fill: ({ target }) => void target.fill(1),

  clamp: ({ a }) => a.clamp(0, 1),
  where: ({ Tensor, mask, a, b }) => Tensor.where(mask, a, b),
  maskedFill: ({ a, mask }) => a.maskedFill(mask, 1),
  // These four get operands that allow no early exit.
  ...each(
    'equals allClose',
    (name) =>
      ({ a, twin }) =>
        a[name](twin),
  ),
  any: ({ zeros }) => zeros.any(),
  all: ({ b }) => b.all(),

  ...alongAxes('sum'),
  ...alongAxes('max'),
  ...alongAxes('argmax'),
  'cumsum first axis': ({ a }) => a.cumsum(0),
  'sort first axis': ({ a }) => a.sort(0),
  topk: ({ a }) => Object.values(a.topk(Math.min(10, a.shape.at(-1)))),

  nonzero: ({ sparse }) => sparse.nonzero(),
  bincount: ({ flat }) => flat.bincount(),
  take: ({ a, lineIndices }) => a.take(lineIndices, -1),
  'take first axis': ({ a, rowIndices }) => a.take(rowIndices),
  indexAdd: ({ a, rowIndices, b }) => a.indexAdd(rowIndices, b),
  gather: ({ a, indices }) => a.gather(indices, -1),
  ...each(
    'scatter scatterAdd',
    (name) =>
      ({ a, indices, b }) =>
        a[name](indices, b, -1),
  ),
  'gather of a few': ({ a, fewIndices }) => a.gather(fewIndices),
  'take of a few': ({ a }) => a.take([0, 1]),
  'pow of 3': ({ a }) => a.pow(3),
  'matmul of a vector': ({ a, rowIndices, dtype }) => rowIndices.to(dtype).matmul(a),
  'matmul by a vector': ({ a, line }) => a.matmul(line),
};

/** The ops that should have a call above, and have none. */
export const UNCOVERED = timed
  .map(({ name }) => name)
  .filter((name) => !Object.keys(EVERY_OP).some((row) => row.split(' ')[0] === name));
