// The product of floats with weights that stay coded.
import { apply, computes, define, kind, read, type Tensor } from '../../core.ts';
import { engine } from '../module.ts';

const { integer, tensor } = kind;

/** A block of codes is a multiple of this many. */
export const SEGMENT = 32;

const ops = define({
  codedLinear: computes(
    [tensor('x'), tensor('codes'), tensor('scales'), tensor('zeros'), integer('bits')],
    (result, x, codes, scales, zeros, bits) =>
      engine().syn_coded_linear(read(x), read(codes), read(scales), read(zeros), bits, result),
  ),
});

/** The codes are `uint8` [out, bytes], and the scales and zeros `fp32` [out, blocks]. */
export const codedLinear = ([x, codes, scales, zeros]: Tensor[], bits: number): Tensor =>
  apply<Tensor>(ops.codedLinear, undefined, [x.to('fp32'), codes, scales, zeros, bits]).to(x.dtype);
