export { type DiagonalOptions, diagonal, type TraceOptions, trace } from './diagonals.ts';
export { dot, inner, matmul, type SummedAxes, tensordot, vecdot } from './dots.ts';
export * from './einsum.ts';
export { type CrossOptions, cross, kron, outer } from './outers.ts';
