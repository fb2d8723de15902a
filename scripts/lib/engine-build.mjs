// Compiles the C, links the package's modules in build/wasm, and checks them.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { emscriptenEnv, emscriptenTools } from '../toolchain.mjs';
import { buildTarget } from './cmake.mjs';
import { SIDES } from './entries.mjs';
import { Failure, isWindows, run } from './process.mjs';
import { fromRoot, readIfPresent, root, writeAtomically } from './project.mjs';
import { relaxedModuleFaults } from './relaxed-module.mjs';
import { asSideModule, hasMutableStatic, symbolsNeededBy } from './side-module.mjs';

// V8 optimises a function only between calls, so kernels must not be inlined into long loops.
const FEW_INLINES = '--one-caller-inline-max-function-size=10';
// With a maximum, one flag turns the import into that of a shared memory.
const IMPORTS_MEMORY = ['--no-entry', '--import-memory', `--max-memory=${2 ** 32}`];
const FEATURES = [
  'simd',
  'bulk-memory',
  'bulk-memory-opt',
  'sign-ext',
  'mutable-globals',
  'nontrapping-float-to-int',
];

const listed = (name) => readIfPresent(`build/wasm/objects/${name}.txt`)?.split(/\r?\n/);

/** Runs a tool that writes `output`, unless it has already done so from the same inputs. */
async function make(output, tool, flags, inputs) {
  const file = fromRoot('build/wasm', output);
  const hash = createHash('sha256').update([tool, ...flags].join(' '));
  for (const input of inputs) hash.update(fs.readFileSync(input));
  const key = hash.digest('hex');
  if (readIfPresent(`${file}.key`) !== key) {
    const options = { cwd: root, env: emscriptenEnv(), shell: isWindows };
    await promisify(execFile)(tool, [...flags, ...inputs, '-o', file], options).catch((error) => {
      throw new Failure(`Cannot link ${output}: ${error.stderr || error.message}`);
    });
    writeAtomically(`${file}.key`, key);
  }
  return file;
}

// Binaryen does not see these, as it would undo the order that SYN_PIN keeps.
async function linkRelaxed({ wasmLd, wasmOpt }, name) {
  const list = name === 'core' ? 'syn_relaxable_kernel' : `syn_${name}_relaxable_kernel`;
  const flags = [
    ...IMPORTS_MEMORY,
    '--export-table',
    '--strip-all',
    '--compress-relocations',
    `--export=${list}`,
  ];
  const file = await make(`${name}-relaxed.wasm`, wasmLd, flags, listed(`${name}-relaxed`));
  const prune = ['--all-features', '--remove-unused-module-elements', '--output', '-'];
  const options = { encoding: 'buffer', stdio: ['ignore', 'pipe', 'inherit'] };
  const faults = relaxedModuleFaults(run(wasmOpt, [file, ...prune], options));
  if (faults.length > 0)
    throw new Failure(`${file} cannot share the engine's memory: ${faults.join('; ')}.`);
  return fs.readFileSync(file);
}

async function linkSide({ wasmLd, wasmOpt }, name, exports) {
  const stateful = listed(name).find((file) => hasMutableStatic(fs.readFileSync(file)));
  if (stateful)
    throw new Failure(
      `${stateful} has a mutable static; a side module keeps its state in tensors.`,
    );
  const shared = [
    '-shared',
    '--experimental-pic',
    '-Bsymbolic',
    '--no-export-dynamic',
    '--unresolved-symbols=import-dynamic',
  ];
  const flags = [
    ...IMPORTS_MEMORY,
    ...shared,
    '--strip-all',
    ...exports.map((symbol) => `--export=${symbol}`),
  ];
  const linked = await make(`${name}.linked.wasm`, wasmLd, flags, listed(name));
  const passes = [
    '-O2',
    '--low-memory-unused',
    FEW_INLINES,
    ...FEATURES.map((feature) => `--enable-${feature}`),
  ];
  return asSideModule(
    fs.readFileSync(await make(`${name}.optimised.wasm`, wasmOpt, passes, [linked])),
  );
}

async function linkEngine({ emcc }, name, objects, exports, extraFlags = []) {
  const symbols = [...new Set(exports)].sort().map((symbol) => `_${symbol}`);
  const flags = [
    ...['-O2', '-Wno-version-check', '--no-entry', '-sSTANDALONE_WASM', '-sFILESYSTEM=0'],
    ...[
      '-sIMPORTED_MEMORY',
      '-sALLOW_MEMORY_GROWTH',
      '-sINITIAL_MEMORY=1MB',
      '-sMAXIMUM_MEMORY=4GB',
    ],
    ...['-sABORTING_MALLOC=0', `-sSTACK_SIZE=${listed('stack-bytes')}`],
    '-Wl,--export-table',
    ...['-sINLINING_LIMIT', `-sBINARYEN_EXTRA_PASSES=${FEW_INLINES}`],
    `-sEXPORTED_FUNCTIONS=${symbols}`,
    ...extraFlags,
  ];
  return fs.readFileSync(await make(`${name}.wasm`, emcc, flags, objects.flatMap(listed)));
}

async function linkUnpacker({ wasmLd }) {
  const flags = ['--no-entry', '--strip-all', '--compress-relocations'];
  return fs.readFileSync(await make('unpack.wasm', wasmLd, flags, listed('unpack')));
}

const LINKS_SIDES = ['-sALLOW_TABLE_GROWTH', '-Wl,--export=__stack_pointer'];
// Emscripten's own shared-memory mode needs its JavaScript runtime. Only the calling thread
// allocates, so the C library for one thread will do, and the linker alone is told.
const SHARED_MEMORY = ['-Wl,--shared-memory,--no-check-features'];

/** Builds the binaries and returns their bytes by file name. Leaves js/wasm alone. */
export async function buildEngine() {
  buildTarget('wasm', 'synor_objects');
  const tools = emscriptenTools();
  const exports = JSON.parse(readIfPresent('src/wasm/exports.json'));
  const sides = await Promise.all(SIDES.map((name) => linkSide(tools, name, exports[name])));
  const core = [...exports.core, ...sides.flatMap(symbolsNeededBy)];
  const modules = {
    core: linkEngine(tools, 'core', ['core'], core, LINKS_SIDES),
    'core-threaded': linkEngine(
      tools,
      'core-threaded',
      ['core-threaded'],
      [...core, ...exports.threads],
      [...LINKS_SIDES, ...SHARED_MEMORY],
    ),
    // For hosts that cannot compile a side module, this one holds them all.
    engine: linkEngine(
      tools,
      'engine',
      ['core', ...SIDES],
      ['core', ...SIDES].flatMap((name) => exports[name]),
    ),
    unpack: linkUnpacker(tools),
    ...Object.fromEntries(SIDES.map((name, i) => [name, sides[i]])),
  };
  for (const name of ['core', ...SIDES])
    if (listed(`${name}-relaxed`)) modules[`${name}-relaxed`] = linkRelaxed(tools, name);
  const bytes = await Promise.all(Object.values(modules));
  return new Map(Object.keys(modules).map((name, i) => [`${name}.wasm`, bytes[i]]));
}
