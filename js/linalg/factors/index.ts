export { det, type SlogdetResult, slogdet } from './determinants.ts';
export { inv, solve, solveTriangular, type TriangularOptions } from './equations.ts';
export { cholesky, type LuResult, lu } from './triangles.ts';
