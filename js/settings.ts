import { flag, limitArguments, optionsOf } from './arguments.ts';
import { switchEngine } from './engine/call.ts';
import { fail, show } from './engine/errors.ts';
import { seedGenerator } from './engine/generator.ts';
import { MIN_HEAP_BYTES } from './engine/loader.ts';
import { residentBytes } from './engine/residency.ts';
import { enter, heapBytes, instance, settings } from './engine/runtime.ts';
import { definition } from './op/definition.ts';
import { scalar } from './op/parameters.ts';
import { perform } from './op/watch.ts';

export interface EngineInfo {
  /** Whether the relaxed-SIMD (fused multiply-add) kernels are in use. */
  relaxedSimd: boolean;
  /** How many threads ops run on. */
  threads: number;
  /** The size of the WebAssembly memory. */
  heapBytes: number;
  /** The bytes of tensor storage that are in that memory now. */
  residentBytes: number;
}

export interface Configuration {
  /** Leaves out relaxed SIMD, so that results have the same bits on every host. */
  deterministic?: boolean;
  /** The most that the WebAssembly memory may grow to: at least 1 MiB, or `Infinity` for 4 GiB. */
  maxHeapBytes?: number;
  /** This version's engine, already compiled, for hosts that forbid compiling bytes. */
  module?: object;
}

/** Which kernels are in use, and how much memory. Starts the engine if nothing else has. */
export function engineInfo(): EngineInfo {
  limitArguments('engineInfo', 0, arguments);
  enter('engineInfo');
  return {
    relaxedSimd: instance.relaxedSimd,
    threads: instance.pool?.threads ?? 1,
    heapBytes: heapBytes.length,
    residentBytes,
  };
}

/** Changes the given settings, at any time. Existing tensors keep their values. */
export function configure(configuration: Configuration): void {
  limitArguments('configure', 1, arguments);
  const op = 'configure';
  const given = optionsOf(op, configuration, ['deterministic', 'maxHeapBytes', 'module']);
  const { maxHeapBytes = settings.maxHeapBytes, module = settings.module } = given;
  const deterministic = flag(op, 'deterministic', given.deterministic ?? settings.deterministic);
  if (typeof maxHeapBytes !== 'number' || !(maxHeapBytes >= MIN_HEAP_BYTES)) {
    fail(
      'argument',
      op,
      `maxHeapBytes must be ${MIN_HEAP_BYTES} or more, not ${show(maxHeapBytes)}`,
    );
  }
  const isUnchanged =
    deterministic === settings.deterministic &&
    maxHeapBytes === settings.maxHeapBytes &&
    module === settings.module;
  if (isUnchanged) return;
  switchEngine(op, {
    deterministic,
    maxHeapBytes,
    module: module as WebAssembly.Module | undefined,
  });
}

// An op, so that a trace repeats it.
const reseed = definition('draws', [scalar('value')], (_, [value]) => seedGenerator(BigInt(value)))(
  'seed',
);

/** Makes every random function repeat its values, on every host. Unseeded runs differ. */
export function seed(value: number | bigint): void {
  limitArguments('seed', 1, arguments);
  if (typeof value !== 'bigint' && !Number.isInteger(value)) {
    fail('argument', 'seed', `expected a whole number or a bigint, not ${show(value)}`);
  }
  perform(reseed, [BigInt(value)]);
}
