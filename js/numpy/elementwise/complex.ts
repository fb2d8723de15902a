// Complex numbers and their parts.
import { apply, describe, fail, kind, Tensor, views, wasm } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { type ArrayInput, promote, together } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { array, given, out } from '../parameters.ts';
import type { Out } from './run.ts';

export const isComplexTensor = ({ dtype }: { dtype: DType }): boolean =>
  dtype.startsWith('complex');

const part = (z: Tensor, name: 'real' | 'imag'): Tensor =>
  apply(
    lazyOp(name, () =>
      views([kind.self], (view, { layout }) =>
        name === 'real'
          ? wasm.syn_real_view(describe(layout), view)
          : wasm.syn_imag_view(describe(layout), view),
      ),
    ),
    z,
    [],
  );

const imagOf = (z: Tensor) =>
  isComplexTensor(z) ? part(z, 'imag') : Tensor.zeros(z.shape, z.dtype);

function join(re: Tensor, im: Tensor): Tensor {
  const z = re.add(im).to(promote(promote('complex64', re.dtype), im.dtype));
  part(z, 'real').assign(re);
  part(z, 'imag').assign(im);
  return z;
}

/** The real parts, as a view. A real tensor gives a view of itself. */
export function real(val: ArrayInput): Tensor {
  return numpy(
    'real',
    arguments,
    () => [array('val')],
    (z) => part(z, 'real'),
  );
}

/** The imaginary parts, as a view. A real tensor gives new zeros. */
export function imag(val: ArrayInput): Tensor {
  return numpy('imag', arguments, () => [array('val')], imagOf);
}

/** `re + im·i`, broadcast: `complex128` if either is `fp64`, and else `complex64`. */
export function complex(re: ArrayInput, im: ArrayInput): Tensor {
  return numpy(
    'complex',
    arguments,
    () => [given('re'), given('im')],
    (...parts) => {
      const [x, y] = together(parts);
      if (isComplexTensor(x) || isComplexTensor(y))
        fail('dtype', 'complex', `the parts must be real, not ${x.dtype} and ${y.dtype}`);
      return join(x, y);
    },
  );
}

const conjugated = (name: string, args: IArguments) =>
  numpy(
    name,
    args,
    () => [array('x'), out()],
    (z) => (isComplexTensor(z) ? join(part(z, 'real'), part(z, 'imag').neg()) : z.clone()),
  );

/** Negates each imaginary part. A real tensor is copied. */
export function conj(x: ArrayInput, out?: Out): Tensor {
  return conjugated('conj', arguments);
}

/** Another name for `conj`. */
export function conjugate(x: ArrayInput, out?: Out): Tensor {
  return conjugated('conjugate', arguments);
}

/** The angle from the positive real axis, from -π to π, or in degrees. */
export function angle(z: ArrayInput, deg?: boolean | { deg?: boolean }): Tensor {
  return numpy(
    'angle',
    arguments,
    () => [array('z'), kind.positionOrKey(kind.flag('deg'), false)],
    (z, isInDegrees) => {
      const radians = imagOf(z).atan2(part(z, 'real'));
      return isInDegrees ? radians.mul(180 / Math.PI) : radians;
    },
  );
}
