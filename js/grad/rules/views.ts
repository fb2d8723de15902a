// The rules of views, copies and writes, and of the ops that put tensors together.
import { Tensor } from '../../core.ts';
import { again } from '../again.ts';
import { axisIn, productOf, widened, zerosFor } from '../axes.ts';
import { type Form, Part, type Rule, type Rules } from '../rule.ts';
import { untake } from './indexing.ts';

const passed: Rule = (g) => [g];
const reshaped: Rule = (g, call) => [g.reshape(call.formOf(0).shape)];
/** For an op with one setting that is its own adjoint. */
const repeated: Rule = (g, call) => [again(call.op, g, call.at(1))];

const permute: Rule = (g, call) => {
  const order = call.at<number[]>(1).map((axis) => axisIn(g, axis));
  return [g.permute(order.map((_, axis) => order.indexOf(axis)))];
};

const unfold: Rule = (g, call) => {
  const form = call.formOf(0);
  const [axis, size, step] = [axisIn(form, call.at(1)), call.at<number>(2), call.at<number>(3)];
  if (step >= size) return [new Part((whole) => whole.unfold(axis, size, step), g)];
  const windows = Tensor.arange(form.shape[axis], 'int32').unfold(0, size, step);
  const order = [...form.shape.keys()];
  order.splice(axis + 1, 0, order.length);
  return [untake(g.permute(order), form, windows, axis)];
};

const split: Rule = (_, call) => {
  const parts = call.at<number | number[]>(1);
  const length = typeof parts === 'number' ? parts : parts.length;
  const gradientOf = (i: number) => call.gradientOf(i) ?? zerosFor(call.resultForm(i));
  const gradients = Array.from({ length }, (_, i) => gradientOf(i));
  return [Tensor.concat(gradients, call.at(2))];
};

const concat: Rule = (g, call) => {
  const axis = axisIn(g, call.at(1));
  const sizes = call.formOf<Form[]>(0).map(({ shape }) => shape[axis]);
  return [g.split(sizes, axis)];
};

const stack: Rule = (g, call) => {
  const axis = axisIn(g, call.at(1));
  return [g.split(g.shape[axis], axis).map((part) => part.squeeze(axis))];
};

// An axis at a time, since two axes for each could pass the limit on their count.
const tile: Rule = (g, call) => {
  if (!g.size) return [];
  const { shape } = call.formOf(0);
  const reps = call.at<number[]>(1);
  let sums = widened(g);
  for (const [i, count] of reps.entries()) {
    const outer = productOf(shape.slice(0, i - reps.length));
    if (count > 1) sums = sums.reshape([outer, count, -1]).sum(1);
  }
  return [sums.reshape(shape)];
};

const pad: Rule = (g, call) => {
  const pairs = call.at<number[]>(1);
  const middle = call.formOf(0).shape.map((size, axis) => {
    const start = pairs[(2 * axis) % pairs.length];
    return { start, stop: start + size };
  });
  return [g.slice(...middle)];
};

export const views: Rules = {
  real: passed,
  clone: passed,
  contiguous: passed,
  to: passed,
  expand: passed,
  assign: (g) => [undefined, g],
  fill: () => [],
  set(g, call) {
    const rest = g.clone();
    rest.set(0, ...call.at<number[]>(2));
    return [rest];
  },
  reshape: reshaped,
  flatten: reshaped,
  squeeze: reshaped,
  unsqueeze: reshaped,
  transpose: (g, call) => [g.transpose(call.at(1), call.at(2))],
  flip: repeated,
  tril: repeated,
  triu: repeated,
  slice: (g, call) => [new Part((whole) => again(call.op, whole, call.at(1)), g)],
  asStrided: 'the tape follows it by its place in the storage',
  permute,
  unfold,
  split,
  concat,
  stack,
  tile,
  pad,
};
