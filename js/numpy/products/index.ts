export { type DiagonalOptions, diagonal, type TraceOptions, trace } from './diagonals.ts';
export * from './dots.ts';
export * from './einsum.ts';
export * from './outers.ts';
