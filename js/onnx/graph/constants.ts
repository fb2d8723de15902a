// The tensors of a graph that is being linked.
import { pin, scope, Tensor, TensorError, viewOf } from '../../core.ts';
import { type AttributeProto, type ConstantProto, valuesOf } from '../file/protos.ts';
import { denseOf, sizeOf, tensorOf } from '../file/tensors.ts';
import { invalid, placed } from '../refuse.ts';
import { twinOf } from '../values.ts';

/** Sparse tensors may have this many elements for each that they store, and so many more in all. */
const [MOST_SPARSITY, SPARE_ELEMENTS] = [1000, 2 ** 24];

export class Constants {
  readonly #made = new Map<ConstantProto, Tensor>();
  #spare = SPARE_ELEMENTS;

  #make(proto: ConstantProto): Tensor {
    if (!('values' in proto)) return tensorOf(proto);
    return scope(() => {
      const values = tensorOf(proto.values);
      this.#spare += MOST_SPARSITY * values.size - sizeOf(proto.dims);
      if (this.#spare < 0)
        invalid(`its shape [${proto.dims}] is too large for ${values.size} values`);
      return denseOf(values, tensorOf(proto.indices), proto.dims);
    });
  }

  /** Each use, as in each call of a function, gets a handle of its own on the same elements. */
  of(proto: ConstantProto): Tensor {
    const known = this.#made.get(proto);
    if (known) return twinOf(known);
    try {
      const tensor = this.#make(proto);
      // Or the later weights would push the earlier ones out of the heap.
      pin(viewOf('', tensor));
      this.#made.set(proto, tensor);
      return tensor;
    } catch (cause) {
      const { code, message } = placed(`the tensor '${valuesOf(proto).name}'`, cause);
      throw new TensorError(code === 'memory' ? code : 'format', message, { cause });
    }
  }
}

/** What a Constant node gives, if its attribute is a number or a list. */
export function literalOf({ name, number = 0, numbers }: AttributeProto): Tensor | undefined {
  const dtype = name.startsWith('value_int') ? 'int64' : 'fp32';
  if (name === 'value_int' || name === 'value_float') return Tensor.from(number, dtype);
  return name === 'value_ints' || name === 'value_floats' ? Tensor.from(numbers, dtype) : undefined;
}
