// What the build scripts and the tests use of this entry.
export { RULES as rules } from './rules/index.ts';

/** It has no public ops. */
export const ops = {};
