// Code that is typed for onnxruntime compiles with `ort`.
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { runDependency } from '../../scripts/lib/dependencies.mjs';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { transformersJs } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';

const user = (ours, theirs) => `
import { ort } from ${JSON.stringify(ours)};
import type * as theirs from ${JSON.stringify(theirs)};

type OnTheCpu = Omit<theirs.Tensor, 'texture' | 'gpuBuffer' | 'mlTensor' | 'toDataURL' | 'toImageData' | 'reshape'>;
type Session = Omit<theirs.InferenceSession, 'run'>;

export async function use(bytes: Uint8Array, options: theirs.InferenceSession.SessionOptions, x: theirs.Tensor) {
  const session: ort.InferenceSession = await ort.InferenceSession.create(bytes, options);
  const others: Session[] = [
    await ort.InferenceSession.create('model.onnx', { executionProviders: ['wasm'] }),
    await ort.InferenceSession.create(bytes.buffer, 0, 8, options),
  ];
  const ids = new ort.Tensor('int64', [1n, 2n], [1, 2]);
  const data: [BigInt64Array, Float32Array] = [ids.data, new ort.Tensor(new Float32Array(1)).data];
  const feeds: Record<string, ort.Tensor> = { ids };
  const settings: theirs.InferenceSession.RunOptions = { tag: 'a' };
  const results: Record<string, OnTheCpu>[] = [
    await session.run(feeds, settings),
    await session.run({ x }, ['y'], settings),
    await session.run({ x }, { y: null }),
  ];
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = 'error';
  // @ts-expect-error
  new ort.Tensor('float32', new Int32Array(1));
  return [others, data, results];
}`;

test("ort's sessions and tensors fit the types of onnxruntime-common", () => {
  const cwd = temporaryFolder();
  const theirs = path.join(transformersJs(), 'node_modules/onnxruntime-common/dist/esm/index.js');
  const compilerOptions = {
    rootDir: path.parse(cwd).root,
    typeRoots: [fromRoot('node_modules/@types')],
  };
  const config = {
    extends: fromRoot('tsconfig.json'),
    compilerOptions,
    include: ['user.ts', fromRoot('js/**/*.d.ts')],
  };
  fs.writeFileSync(path.join(cwd, 'tsconfig.json'), JSON.stringify(config));
  fs.writeFileSync(path.join(cwd, 'user.ts'), user(fromRoot('js/onnx/index.ts'), theirs));
  runDependency('typescript', 'tsc', [], { cwd });
});
