export type { Skipped, TensorFile } from './contents.ts';
export { type LoadOptions, load } from './load.ts';
export { readNpy, writeNpy } from './npy.ts';
export { type ArchiveLimits, type NpzOptions, readNpz, writeNpz } from './npz.ts';
export { readSafetensors, writeSafetensors } from './safetensors.ts';
export type { Progress } from './stream.ts';
export type { NamedTensors } from './writing.ts';
