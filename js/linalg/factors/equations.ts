// Linear equations and inverses.
import { apply, computes, kind, read, type Tensor } from '../../core.ts';
import { type ArrayInput, together } from '../../numpy/arrays.ts';
import { lazyOp, numpy } from '../../numpy/call.ts';
import { array, given } from '../../numpy/parameters.ts';
import { engine } from '../module.ts';
import { areTensors } from './direct.ts';

export interface TriangularOptions {
  /** Whether to read the lower triangle of `a`; by default, the upper one is read. */
  lower?: boolean;
  /** Whether to take the diagonal as ones, without reading it. */
  unitDiagonal?: boolean;
}

const solveOp = () =>
  lazyOp('solve', () =>
    computes([kind.tensor('a'), kind.tensor('b')], (result, a, b) =>
      engine().syn_solve(read(a), read(b), result),
    ),
  );

const triangularOp = () =>
  lazyOp('solveTriangular', () =>
    computes(
      [kind.tensor('a'), kind.tensor('b'), kind.flag('lower'), kind.flag('unitDiagonal')],
      (result, a, b, isLower, isUnit) =>
        engine().syn_solve_triangular(read(a), read(b), +isLower, +isUnit, result),
    ),
  );

const invOp = () =>
  lazyOp('inv', () =>
    computes([kind.tensor('a')], (result, a) => engine().syn_inv(read(a), result)),
  );

/** The `x` with `a @ x = b`. A 1-d `b` is one vector; any other is matrices, and batches broadcast. */
export function solve(a: ArrayInput, b: ArrayInput): Tensor;
export function solve(): Tensor {
  if (areTensors(arguments, 2)) return apply(solveOp(), undefined, arguments);
  return numpy(
    'solve',
    arguments,
    () => [given('a'), given('b')],
    (...both) => apply<Tensor>(solveOp(), undefined, together(both)),
  );
}

/** As `solve` for a triangular `a`, of which only the upper triangle is read, or the `lower` one. */
export function solveTriangular(a: ArrayInput, b: ArrayInput, options?: TriangularOptions): Tensor;
export function solveTriangular(): Tensor {
  return numpy(
    'solveTriangular',
    arguments,
    () => [
      given('a'),
      given('b'),
      kind.key(kind.flag('lower'), false),
      kind.key(kind.flag('unitDiagonal'), false),
    ],
    (a, b, ...form) => apply<Tensor>(triangularOp(), undefined, [...together([a, b]), ...form]),
  );
}

/** The inverse of each matrix. To apply it to something, `solve` is faster and more accurate. */
export function inv(a: ArrayInput): Tensor;
export function inv(): Tensor {
  if (areTensors(arguments, 1)) return apply(invOp(), undefined, arguments);
  return numpy(
    'inv',
    arguments,
    () => [array('a')],
    (a) => apply<Tensor>(invOp(), undefined, [a]),
  );
}
