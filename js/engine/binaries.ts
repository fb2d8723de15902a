// Compiles the package's modules, each at most once.
import { decodeBinary } from '#platform';

/**
 * What importing a `.wasm` file gives. Most hosts get text inside the JavaScript, so that there is
 * no file to find or to lose. workerd imports modules compiled, and a job worker is sent them.
 */
export interface Binary {
  readonly name: string;
  readonly content?: string | WebAssembly.Module;
  /** The same module's kernels with relaxed SIMD, if it has any. */
  readonly relaxed?: Binary;
}

export type CompiledModules = Record<string, WebAssembly.Module | null | undefined>;

const compiled: CompiledModules = {};

export function receiveModules(posted: CompiledModules): void {
  Object.assign(compiled, posted);
}

const MEMORY_IMPORT = [...'\x06memory\x02'].map((character) => character.charCodeAt(0));
const IS_SHARED = 2;

/** One flag of its import makes a module fit a shared memory, so one binary serves both kinds. */
function forSharedMemory(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const at = bytes.findIndex((_, start) =>
    MEMORY_IMPORT.every((byte, i) => bytes[start + i] === byte),
  );
  bytes[at + MEMORY_IMPORT.length] |= IS_SHARED;
  return bytes;
}

const keyOf = ({ name }: Binary, isShared: boolean) => (isShared ? `${name}, shared` : name);

export function compile(binary: Binary, isShared = false): WebAssembly.Module {
  const [key, { content }] = [keyOf(binary, isShared), binary];
  if (typeof content !== 'string') return (content ?? compiled[key]) as WebAssembly.Module;
  compiled[key] ??= new WebAssembly.Module(
    isShared ? forSharedMemory(decodeBinary(content)) : decodeBinary(content),
  );
  return compiled[key];
}

/** Null on a host without relaxed SIMD, or one that forbids compiling bytes. */
export function compileRelaxed({ relaxed }: Binary, isShared = false): WebAssembly.Module | null {
  if (!relaxed || compiled[keyOf(relaxed, isShared)] === null) return null;
  try {
    return compile(relaxed, isShared) ?? null;
  } catch {
    compiled[keyOf(relaxed, isShared)] = null;
    return null;
  }
}
