// How the packed package starts, and how it fails to.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { buildSync } from 'esbuild';
import { capture } from '../../scripts/lib/process.mjs';
import { readIfPresent } from '../../scripts/lib/project.mjs';
import { createProject, ENTRY_NAMES } from '../app/project.mjs';

const project = createProject();
after(project.remove);

const outputOf = (...args) =>
  JSON.parse(capture(process.execPath, args, { cwd: project.folder, timeout: 120_000 }));
const resultOf = (main, flags = []) =>
  outputOf(...flags, '--eval', `console.log(JSON.stringify((${main})()))`);

for (const [way, script] of Object.entries({ import: 'js', require: 'cjs' })) {
  test(`every entry works by ${way}, with no eval`, () => {
    const flag = '--disallow-code-generation-from-strings';
    assert.deepEqual(outputOf(flag, `print-check.${script}`), ENTRY_NAMES);
  });
}

test('every entry works with a given module, and compiled functions run unfused', () => {
  project.write(
    'given.cjs',
    "const bytes = require('node:fs').readFileSync(require.resolve('synor-tensor/engine.wasm'));",
    "require('synor-tensor').configure({ module: new WebAssembly.Module(bytes) });",
    "require('./check.cjs').check({ fuses: false }).then((names) => console.log(JSON.stringify(names)));",
  );
  assert.deepEqual(outputOf('given.cjs'), ENTRY_NAMES);
});

test('a window and a document do not make Node pass for a browser', () => {
  project.write(
    'window.cjs',
    'globalThis.window = globalThis.self = globalThis;',
    'document = {};',
  );
  assert.deepEqual(outputOf('--require', './window.cjs', 'print-check.js'), ENTRY_NAMES);
});

for (const [platform, files] of Object.entries({
  browser: ['core.js', 'index.js'],
  node: ['core.cjs', 'index.bridge.cjs', 'index.mjs'],
})) {
  test(`a ${platform} bundle of the main entry holds none of the others`, () => {
    const { metafile, outputFiles } = buildSync({
      stdin: { contents: "export * from 'synor-tensor';", resolveDir: project.folder },
      bundle: true,
      format: 'esm',
      metafile: true,
      write: false,
      platform,
    });
    const inputs = Object.keys(metafile.inputs).map((file) => path.basename(file));
    assert.deepEqual(inputs.sort(), ['<stdin>', ...files]);
    assert.ok(!/new Worker\b|worker_threads/.test(outputFiles[0].text), 'it starts workers');
  });
}

function firstFailure() {
  const { Tensor, TensorError } = require('synor-tensor');
  try {
    Tensor.ones([40, 40]).matmul(Tensor.ones([40, 40]));
  } catch (error) {
    return error instanceof TensorError ? `${error.code}: ${error.message}` : String(error);
  }
}

const NEEDS_SIMD = /^engine: .*must support WebAssembly with SIMD \(Node 20, Chrome 115/;

test('a host without SIMD gets an error that says what is needed', () => {
  // On x64, V8 has no SIMD without SSE4.1. Elsewhere it cannot be turned off, so it is imitated.
  project.write(
    'no-simd.cjs',
    "WebAssembly.Module = function () { throw new WebAssembly.CompileError('invalid opcode'); };",
  );
  const flags = process.arch === 'x64' ? ['--no-enable-sse4-1'] : ['--require', './no-simd.cjs'];
  assert.match(resultOf(firstFailure, flags), NEEDS_SIMD);
});

test('a host without WebAssembly gets the same error', () => {
  project.write('no-wasm.cjs', 'delete globalThis.WebAssembly;');
  assert.match(resultOf(firstFailure, ['--require', './no-wasm.cjs']), NEEDS_SIMD);
});

/** The instruction `i32.const value`. */
function constant(value) {
  const bytes = [0x41];
  for (let rest = value | 0; ; rest >>= 7) {
    if (rest >= -64 && rest < 64) return Buffer.from([...bytes, rest & 0x7f]);
    bytes.push((rest & 0x7f) | 0x80);
  }
}

test('a stale module is refused by both names, and then engine.wasm is accepted', () => {
  const id = readIfPresent('js/wasm/sources.sha256').slice(0, 8);
  const staleId = id.slice(0, 7) + (id.endsWith('0') ? '1' : '0');
  const [own, other] = [id, staleId].map((hex) => constant(Number.parseInt(hex, 16)));
  const bytes = fs.readFileSync(
    project.pathOf('node_modules/synor-tensor/dist/workerd/engine.wasm'),
  );
  other.copy(bytes, bytes.indexOf(own));
  fs.writeFileSync(project.pathOf('stale.wasm'), bytes);

  const { message, sum } = resultOf(() => {
    const { configure, Tensor } = require('synor-tensor');
    const [stale, fresh] = ['./stale.wasm', 'synor-tensor/engine.wasm'].map(
      (name) => new WebAssembly.Module(require('node:fs').readFileSync(require.resolve(name))),
    );
    // From here on, this host forbids compiling bytes.
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct() {
        throw new WebAssembly.CompileError('disallowed');
      },
    });
    try {
      configure({ module: stale });
    } catch ({ message }) {
      configure({ module: fresh });
      return { message, sum: Tensor.ones([1000]).sum().item() };
    }
  });
  assert.match(message, new RegExp(`needs engine ${id}, but the module is ${staleId}`));
  assert.equal(sum, 1000);
});
