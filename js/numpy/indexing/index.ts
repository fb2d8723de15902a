export { index, indexPut } from './advanced.ts';
export { repeat } from './repeat.ts';
export type { IndexSpec } from './selection.ts';
export {
  type CompressOptions,
  compress,
  type TakeMode,
  type TakeOptions,
  take,
  takeAlongAxis,
} from './take.ts';
