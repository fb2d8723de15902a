// Complex numbers and their parts.
import { apply, describe, kind, maps, read, Tensor, views, wasm } from '../../core.ts';
import { type ArrayInput, operands } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { isComplex } from '../dtypes/kinds.ts';
import { engine } from '../module.ts';
import { array, given, option } from '../parameters.ts';
import { type Out, unary } from './run.ts';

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
  isComplex(z.dtype) ? part(z, 'imag') : Tensor.zeros(z.shape, z.dtype);

const radiansOf = (z: Tensor) => imagOf(z).atan2(part(z, 'real'));

const joining = () =>
  lazyOp('complex', () =>
    maps([kind.operand('re'), kind.operand('im')], (result, re, im) =>
      engine().syn_complex(read(re), read(im), result),
    ),
  );

const conjugating = () =>
  lazyOp('conj', () =>
    maps([kind.self, kind.out], (result, z) => engine().syn_conjugate(read(z), result)),
  );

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
    (...parts) => apply<Tensor>(joining(), undefined, operands(parts)),
  );
}

/** Negates each imaginary part. A real tensor is copied. */
export function conj(x: ArrayInput, out?: Out): Tensor {
  return unary('conj', conjugating(), arguments);
}

/** Another name for `conj`. */
export function conjugate(x: ArrayInput, out?: Out): Tensor {
  return unary('conjugate', conjugating(), arguments);
}

/** The angle from the positive real axis, from -π to π, or in degrees. */
export function angle(z: ArrayInput, deg?: boolean | { deg?: boolean }): Tensor {
  return numpy(
    'angle',
    arguments,
    () => [array('z'), option('deg')],
    (z, isInDegrees) => {
      if (!isInDegrees) return radiansOf(z);
      // A half must be rounded only once, or π would not give 180.
      const isHalf = z.dtype === 'fp16' || z.dtype === 'bf16';
      const degrees = radiansOf(isHalf ? z.to('fp32') : z).mul(180 / Math.PI);
      return isHalf ? degrees.to(z.dtype) : degrees;
    },
  );
}
