// Builds and tests the C sources through the CMake presets.
import fs from 'node:fs';
import os from 'node:os';
import { emscriptenEnv, nativeEnv } from '../toolchain.mjs';
import { hashSources } from './binaries.mjs';
import { withLock } from './lock.mjs';
import { run } from './process.mjs';
import { fromRoot, readIfPresent, writeAtomically } from './project.mjs';

function configure(preset, env) {
  const flags = [];
  if (preset === 'wasm') {
    // The tests of the relaxed kernels need a Node that can run them.
    flags.push(`-DCMAKE_CROSSCOMPILING_EMULATOR=${env.SYNOR_NODE}`);
    flags.push(`-DSYNOR_BUILD_ID=${hashSources().slice(0, 8)}`);
    // CMake keeps the first toolchain that it saw, whatever the preset says later.
    const cache = readIfPresent('build/wasm/CMakeCache.txt');
    const toolchain = env.SYNOR_EMSCRIPTEN_TOOLCHAIN.replaceAll('\\', '/');
    if (cache && !cache.includes(toolchain)) fs.rmSync(fromRoot('build/wasm'), { recursive: true });
    // Emscripten's test programs are CommonJS, which our own package.json would rule out.
    writeAtomically('build/wasm/package.json', '{ "type": "commonjs" }\n');
  }
  run('cmake', ['--preset', preset, '--log-level=WARNING', ...flags], { env });
}

function withPreset(preset, work) {
  const env = preset === 'wasm' ? emscriptenEnv() : nativeEnv();
  return withLock(fromRoot(`build/${preset}.lock`), () => {
    configure(preset, env);
    return work(env);
  });
}

export function buildTarget(preset, target) {
  withPreset(preset, (env) => {
    run('cmake', ['--build', '--preset', preset, '--target', target], { env });
  });
}

export function buildAndTest(preset) {
  withPreset(preset, (env) => {
    run('cmake', ['--build', '--preset', preset], { env });
    run(
      'ctest',
      [
        '--preset',
        preset,
        '--output-on-failure',
        '--no-tests=error',
        '--parallel',
        `${os.availableParallelism()}`,
      ],
      { env },
    );
  });
}

/** The compile_commands.json entries of a preset. */
export function compileCommands(preset) {
  return withPreset(preset, () => {
    return JSON.parse(fs.readFileSync(fromRoot('build', preset, 'compile_commands.json'), 'utf8'));
  });
}
