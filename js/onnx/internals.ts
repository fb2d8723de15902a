// What the build scripts and the tests use of this entry.
export { FAMILIES as families } from './operators/index.ts';

/** It has no public ops. */
export const ops = {};
