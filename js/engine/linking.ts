// Joins further modules to one thread's instance of the core. Workers do the same with theirs.
import type { CoreFunctions } from './abi.ts';

export interface Exports extends CoreFunctions {
  _initialize(): void;
  __indirect_function_table: WebAssembly.Table;
  /** The engine that holds every module has no use for this, and so lacks it. */
  __stack_pointer?: WebAssembly.Global;
}

/** A side module, and its place in the memory and in the table, which is the same on all threads. */
export interface Placement {
  name: string;
  module: WebAssembly.Module;
  relaxed: WebAssembly.Module | null;
  address: number;
  firstSlot: number;
  slots: number;
}

type Symbols = Record<string, WebAssembly.ExportValue>;
type KernelList = (index: number) => number;

/** Writes the kernels of `relaxed` over those of `owner`, the module `name`, in the core's table. */
export function installRelaxedKernels(
  core: Exports,
  memory: WebAssembly.Memory,
  relaxed: WebAssembly.Module,
  name = '',
  owner: object = core,
): void {
  const { exports } = new WebAssembly.Instance(relaxed, { env: { memory } });
  const list = `syn_${name && `${name}_`}relaxable_kernel`;
  const [plain, fused] = [(owner as Symbols)[list], exports[list]] as KernelList[];
  const table = exports.__indirect_function_table as WebAssembly.Table;
  for (let i = 0; plain(i); i++) core.__indirect_function_table.set(plain(i), table.get(fused(i)));
}

/** Instantiates a side module, and gives its exports. The first thread fixes its data's addresses. */
export function linkSide(
  core: Exports,
  memory: WebAssembly.Memory,
  side: Placement,
  isFirst = false,
): Symbols {
  const { name, module, relaxed, address, firstSlot, slots } = side;
  const symbols = core as unknown as Symbols;
  const table = core.__indirect_function_table;
  table.grow(Math.max(firstSlot + slots - table.length, 0));
  const addresses: Symbols = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    if (from === 'GOT.mem')
      addresses[name] = new WebAssembly.Global(
        { value: 'i32', mutable: true },
        symbols[name].valueOf() as number,
      );
  }
  const env = { ...symbols, memory, __memory_base: address, __table_base: firstSlot };
  const { exports } = new WebAssembly.Instance(module, { env, 'GOT.mem': addresses });
  // This comes first, as the list of relaxable kernels is among that data.
  if (isFirst) (exports.__wasm_apply_data_relocs as (() => void) | undefined)?.();
  if (relaxed) installRelaxedKernels(core, memory, relaxed, name, exports);
  return exports;
}
