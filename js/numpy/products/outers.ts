// Products that sum over no axis. Their dtypes are those of `multiply`.
import { fail, kind, show, Tensor } from '../../core.ts';
import { type ArrayInput, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { commonDtype } from '../dtypes/casting.ts';
import { isHalf } from '../dtypes/kinds.ts';
import { factors, lastAxis, out } from '../parameters.ts';
import { moveAxes, withRank } from '../shapes/axis.ts';
import { contract } from './contraction/contract.ts';

/** The matrix of each element of `a` times each element of `b`. */
export function outer(a: ArrayInput, b: ArrayInput, options?: Tensor | { out?: Tensor }): Tensor;
export function outer(): Tensor {
  return numpy(
    'outer',
    arguments,
    () => [...factors(), out()],
    (x1, x2, out) => {
      const [a, b] = together([x1, x2]);
      return a.flatten().unsqueeze(1).mul(b.flatten(), { out });
    },
  );
}

/** The Kronecker product: a block for each element of `a`, which is that element times `b`. */
export function kron(a: ArrayInput, b: ArrayInput): Tensor;
export function kron(): Tensor {
  return numpy('kron', arguments, factors, (x1, x2) => {
    const both = together([x1, x2]);
    const rank = Math.max(both[0].ndim, both[1].ndim);
    const [a, b] = both.map((each) => withRank(each, rank));
    const blocks = 'abcdefgh'.slice(0, rank);
    const output = blocks.replace(/./g, (label) => label + label.toUpperCase());
    const shape = a.shape.map((size, axis) => size * b.shape[axis]);
    return contract('kron', `${blocks},${blocks.toUpperCase()}->${output}`, [a, b], shape);
  });
}

export interface CrossOptions {
  /** The axis of the vectors in `a`. The default is the last, as for the others. */
  axisa?: number;
  axisb?: number;
  /** The axis of the vectors in the result. */
  axisc?: number;
  /** Stands for all three. */
  axis?: number | null;
}

function componentsOf(vectors: Tensor, axis: number): Tensor[] {
  const moved = moveAxes('cross', vectors, [axis], [0]);
  if (moved.shape[0] !== 3)
    fail(
      'shape',
      'cross',
      `axis ${axis} of shape ${show(vectors.shape)} must have size 3; pad 2-d vectors with a zero`,
    );
  return [...moved];
}

/** @internal `axes` are those of the vectors in each operand, and in the result. */
export function crossOf(x1: unknown, x2: unknown, axes: number[]): Tensor {
  const both = together([x1, x2]);
  const dtype = commonDtype(both.map((each) => each.dtype));
  if (dtype === 'bool')
    fail('dtype', 'cross', 'bool has no differences; convert to an integer dtype');
  // Halves are rounded once, after the terms have cancelled.
  const [a, b] = both.map((each, i) =>
    componentsOf(isHalf(dtype) ? each.to('fp32') : each, axes[i]),
  );
  const minor = (i: number, j: number) => a[i].mul(b[j]).sub(a[j].mul(b[i]));
  return Tensor.stack([minor(1, 2), minor(2, 0), minor(0, 1)], axes[2]).to(dtype);
}

/** The cross products of vectors of three elements. The other axes broadcast. */
export function cross(
  a: ArrayInput,
  b: ArrayInput,
  axisa?: number | CrossOptions,
  axisb?: number | CrossOptions,
  axisc?: number | CrossOptions,
  axis?: number | null | CrossOptions,
): Tensor;
export function cross(): Tensor {
  return numpy(
    'cross',
    arguments,
    () => [
      ...factors(),
      lastAxis('axisa'),
      lastAxis('axisb'),
      lastAxis('axisc'),
      kind.positionOrKey(kind.axis()),
    ],
    (x1, x2, axisa, axisb, axisc, axis) =>
      crossOf(x1, x2, [axis ?? axisa, axis ?? axisb, axis ?? axisc]),
  );
}
