export { argwhere, flatnonzero, nonzero } from './nonzero.ts';
export { type SearchsortedOptions, searchsorted } from './searchsorted.ts';
export {
  type Intersection,
  type IntersectOptions,
  type IsinOptions,
  intersect1d,
  isin,
  type SetOptions,
  setdiff1d,
  union1d,
} from './sets.ts';
export { argsort, lexsort, type SortKind, type SortOptions, sort } from './sort.ts';
export {
  type UniqueOf,
  type UniqueOptions,
  type UniqueResult,
  unique,
  uniqueAll,
  uniqueCounts,
  uniqueInverse,
  uniqueValues,
} from './unique.ts';
