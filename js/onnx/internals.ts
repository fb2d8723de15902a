// What the build scripts and the tests use of this entry.
export { OPERATORS as operators, OPSETS as opsets } from './operators/index.ts';

/** It has no public ops. */
export const ops = {};
