// The C toolchain, as the environments that the CMake presets expect.
import fs from 'node:fs';
import path from 'node:path';
import { capture, findOnPath, isWindows, pathWith, runInstaller } from '../lib/process.mjs';
import { readIfPresent } from '../lib/project.mjs';
import { cached, cloneTag, condaPrefix, findConda } from './cache.mjs';
import { node26 } from './node.mjs';
import { pipPrograms } from './python.mjs';
import { pinned, versions } from './versions.mjs';

// Each way to get Emscripten gives its `home`, the `programs` to put on PATH and its `settings`.

function emscriptenOnPath() {
  const emcc = findOnPath('emcc');
  if (!emcc) return undefined;
  const home = path.dirname(fs.realpathSync(emcc));
  const version = readIfPresent(path.join(home, 'emscripten-version.txt'))?.match(/[\d.]+/)?.[0];
  // An active conda prefix has the right version, but a binaryen that cannot link.
  const isFromConda = fs.existsSync(path.join(home, '..', '..', 'conda-meta'));
  if (version !== versions.emscripten || isFromConda) return undefined;
  return { home, programs: [], settings: {} };
}

function emscriptenFromConda() {
  if (!findConda()) return undefined;
  const prefix = condaPrefix('emscripten', pinned('emscripten', 'clang', 'lld', 'llvm-tools'));
  return {
    home: path.join(prefix, 'lib', `emscripten-${versions.emscripten}`),
    programs: [path.join(prefix, 'bin')],
    settings: {
      // The binaryen 117 that this package brings fails at -O2 and up.
      EM_BINARYEN_ROOT: condaPrefix('binaryen', pinned('binaryen')),
      EM_LLVM_ROOT: path.join(prefix, 'bin'),
      EM_NODE_JS: path.join(prefix, 'bin', 'node'),
    },
  };
}

function emscriptenFromEmsdk() {
  const version = versions.emscripten;
  const sdk = cached('emsdk', pinned('emscripten'), (folder) => {
    cloneTag('https://github.com/emscripten-core/emsdk.git', version, folder);
    const emsdk = path.join(folder, isWindows ? 'emsdk.bat' : 'emsdk');
    runInstaller(emsdk, ['install', version]);
    runInstaller(emsdk, ['activate', version]);
  });
  const home = path.join(sdk, 'upstream', 'emscripten');
  const programs = [home, path.join(sdk, 'upstream', 'bin')];
  return { home, programs, settings: { EM_CONFIG: path.join(sdk, '.emscripten') } };
}

const emscripten = () => emscriptenFromConda() ?? emscriptenOnPath() ?? emscriptenFromEmsdk();

function cmakePrograms() {
  if (findConda()) return path.join(condaPrefix('cmake', pinned('cmake', 'ninja')), 'bin');
  // The wheels trail the releases by a patch or two.
  const sameMinor = (name) => `${name}==${versions[name].replace(/\d+$/, '*')}`;
  return pipPrograms('cmake', [sameMinor('cmake'), sameMinor('ninja')]);
}

/** A folder that holds only `simde/`, so that no other headers get into the compiler's path. */
export function simdeInclude() {
  const prefix = findConda()
    ? condaPrefix('simde', pinned('simde'), ['--no-deps'])
    : cached('simde', pinned('simde'), (folder) => {
        const headers = path.join(folder, 'include', 'simde');
        const url = 'https://github.com/simd-everywhere/simde-no-tests.git';
        cloneTag(url, `v${versions.simde}`, headers);
      });
  return path.join(prefix, 'include');
}

/** The environment for the `native` preset: CMake, Ninja, SIMDe and the system's compiler. */
export function nativeEnv() {
  return { ...process.env, PATH: pathWith(cmakePrograms()), SYNOR_SIMDE_INCLUDE: simdeInclude() };
}

/** The environment for the `wasm` preset, with emcc, CMake, Ninja and Node 26 on PATH. */
export function emscriptenEnv() {
  const { home, programs, settings } = emscripten();
  return {
    ...process.env,
    ...settings,
    PATH: pathWith(path.dirname(node26()), cmakePrograms(), ...programs),
    SYNOR_EMSCRIPTEN_TOOLCHAIN: path.join(home, 'cmake', 'Modules', 'Platform', 'Emscripten.cmake'),
    SYNOR_NODE: node26(),
  };
}

/** The paths of Emscripten's driver, and of the linker and the optimiser that it uses. */
export function emscriptenTools() {
  const script = (name) => path.join(emscripten().home, isWindows ? `${name}.bat` : name);
  const setting = (name) => capture(script('em-config'), [name], { env: emscriptenEnv() });
  return {
    emcc: script('emcc'),
    wasmLd: path.join(setting('LLVM_ROOT'), 'wasm-ld'),
    wasmOpt: path.join(setting('BINARYEN_ROOT'), 'bin', 'wasm-opt'),
  };
}

/** Only conda-forge's build has the very LLVM and Binaryen that made the committed binaries. */
export const isReferenceToolchain = () => findConda() !== undefined;
