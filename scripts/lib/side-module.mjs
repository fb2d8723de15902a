// Turns the linker's shared library into the form that js/engine/linking.ts loads.
import { Failure } from './process.mjs';
import {
  asBlock,
  Reader,
  readImports,
  readSections,
  SECTION,
  withSections,
} from './wasm-sections.mjs';

const MEMORY_INFO = 1;
// What every reservation in the heap is aligned to, as a power of two.
const HEAP_ALIGNMENT = 6;
const FROM_THE_LOADER = [
  'memory',
  '__indirect_function_table',
  '__stack_pointer',
  '__memory_base',
  '__table_base',
];

/** What a library needs, from its `dylink.0` section. */
function readNeeds(sections) {
  const reader = new Reader(sections[0][1]);
  if (reader.name() !== 'dylink.0' || reader.number() !== MEMORY_INFO)
    throw new Failure('The linker gave no shared library.');
  const info = new Reader(reader.block());
  const [bytes, alignment, slots] = [info.number(), info.number(), info.number()];
  if (alignment > HEAP_ALIGNMENT)
    throw new Failure('A side module has data aligned to more than 64 bytes.');
  return { bytes, slots };
}

/** The one segment, which the linker places at the library's base. */
function readData(section) {
  if (!section) return Buffer.of();
  const reader = new Reader(section);
  const [count, flags, globalGet] = [reader.number(), reader.number(), reader.number()];
  const [, end] = [reader.number(), reader.number()];
  if (count !== 1 || flags !== 0 || globalGet !== 0x23 || end !== 0x0b)
    throw new Failure("A side module's data is not one segment at its base.");
  return reader.block();
}

/**
 * Moves the static data to a custom section, after two words: the bytes and the table slots to
 * reserve. Left where it was, each worker's instance would write it again, under a running op.
 */
export function asSideModule(library) {
  const sections = readSections(library);
  const { bytes, slots } = readNeeds(sections);
  const data = readData(new Map(sections).get(SECTION.data));
  const needs = Buffer.from(Uint32Array.of(bytes, slots).buffer);
  const dropped = [SECTION.custom, SECTION.data, SECTION.dataCount];
  return withSections(library, [
    ...sections.filter(([id]) => !dropped.includes(id)),
    [SECTION.custom, Buffer.concat([asBlock(Buffer.from('side')), needs, data])],
  ]);
}

/** The functions and data that a side module takes from the core. */
export function symbolsNeededBy(side) {
  const imports = readImports(side).filter(({ name }) => !FROM_THE_LOADER.includes(name));
  const pointer = imports.find(({ from }) => from === 'GOT.func');
  if (pointer)
    throw new Failure(
      `A side module takes the address of the core's ${pointer.name}; wrap it in a function of its own.`,
    );
  return imports.map(({ name }) => name);
}

/** Whether an object file has a writable static, which an engine's restart would silently reset. */
export const hasMutableStatic = (object) =>
  /\.t?(bss|data)\.(?!rel\.ro)/.test(object.toString('latin1'));
