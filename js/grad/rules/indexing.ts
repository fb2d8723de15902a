// The rules of the ops that pick and place elements.
import { Tensor } from '../../core.ts';
import { axisIn, positionsIn, productOf, zerosFor } from '../axes.ts';
import { type Call, type Form, type Gradient, Part, type Rules } from '../rule.ts';

/** The gradient of `take` from a tensor of this form. */
export function untake(g: Tensor, form: Form, indices: Tensor, axis: number): Tensor {
  const along = axisIn(form, axis);
  const slices = g.reshape(
    form.shape.map((size, other) => (other === along ? indices.size : size)),
  );
  return zerosFor(form).indexAdd(indices.flatten(), slices, axis);
}

/** The gradient of `gather` from a tensor of this form. */
export const ungather = (g: Tensor, form: Form, indices: Tensor, axis: number): Tensor =>
  zerosFor(form).scatterAdd(indices, g, axis);

/** A scatter reads only the corner of its source that the indices cover. */
function ofSource(gradient: Tensor, call: Call): Gradient {
  const { shape } = call.formOf(2);
  if (shape.every((size, axis) => size === gradient.shape[axis])) return gradient;
  return new Part((whole) => whole.slice(...gradient.shape.map((stop) => ({ stop }))), gradient);
}

/** Whether a later element of a scatter goes to the same place. */
function isOverwritten({ shape }: Form, indices: Tensor, axis: number): Tensor {
  const turns = positionsIn(indices, axis);
  const lastTurns = zerosFor({ shape, dtype: 'int32' }).scatter(indices, turns, axis);
  return lastTurns.gather(indices, axis).ne(turns);
}

export const indexing: Rules = {
  take: (g, call) => [untake(g, call.formOf(0), call.at(1), call.at(2))],
  gather: (g, call) => [ungather(g, call.formOf(0), call.at(1), call.at(2))],
  indexAdd: (g, call) => [g, undefined, () => g.take(call.at(1), call.at(3))],
  scatterAdd: (g, call) => [g, undefined, () => ofSource(g.gather(call.at(1), call.at(3)), call)],
  scatter(g, call) {
    const [indices, axis] = [call.at(1), call.at<number>(3)];
    const ofWinners = () => g.gather(indices, axis).maskedFill(isOverwritten(g, indices, axis), 0);
    return [() => g.scatter(indices, 0, axis), undefined, () => ofSource(ofWinners(), call)];
  },
  maskedSelect: (g, call) => [
    () => {
      const { shape, dtype } = call.formOf(0);
      const size = productOf(shape);
      const places = Tensor.arange(size, 'int32').reshape(shape).maskedSelect(call.at(1));
      return untake(g, { shape: [size], dtype }, places, 0).reshape(shape);
    },
  ],
};
