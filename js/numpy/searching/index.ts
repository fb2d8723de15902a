export { argwhere, flatnonzero, nonzero } from './nonzero.ts';
export { type SearchsortedOptions, searchsorted } from './searchsorted.ts';
