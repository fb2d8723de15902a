// Every op that a gradient can reach has a rule or a stated reason, and every rule has an op.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';
import { build } from 'esbuild';
import { ENTRIES } from '../../../scripts/lib/entries.mjs';
import { fromRoot } from '../../../scripts/lib/project.mjs';

const words = (text) => text.trim().split(/\s+/);

/** The tape records only ops that take a float and give one. */
const OFF_THE_TAPE = {
  'gives bools': words(`eq ne lt le gt ge isNaN isFinite isInf signbit any all isin
    logicalNot logicalAnd logicalOr logicalXor`),
  'gives integers': words(`argmax argmin argsort argpartition nonzero searchsorted factorize
    multinomial`),
  'gives bytes': words('quantize toBytes'),
  'takes no floats': words(`bitwiseNot bitwiseAnd bitwiseOr bitwiseXor shiftLeft shiftRight
    bincount fromBytes dequantize`),
  'is for the tape itself': words('stopGradient'),
  'runs only inside ONNX models': words(`codedLinear integerConv integerLinear packIntegers
    quantizeDynamically vocoderConv packWeight packedLinear`),
};

// Every op is made from a signature, so a bundle that notes those finds the private ones too.
const NOTING = `
  import { signatureOf as original } from './signature.ts';
  export const made = [];
  export const signatureOf = (list) => made[made.push(original(list)) - 1];`;

const notesSignatures = {
  name: 'notes-signatures',
  setup(bundler) {
    bundler.onResolve({ filter: /\/signature\.ts$/ }, ({ importer }) =>
      /(definition\.ts|<stdin>)$/.test(importer) ? { path: 'noting', namespace: 'noting' } : null,
    );
    bundler.onLoad({ filter: /^/, namespace: 'noting' }, () => ({
      contents: NOTING,
      resolveDir: fromRoot('js/op'),
    }));
  },
};

const WITH_OPS = ENTRIES.filter(({ name }) => !['jobs', 'threads'].includes(name));

const { outputFiles } = await build({
  stdin: {
    contents: `
      ${WITH_OPS.map(({ source }) => `import './${source}';`).join('\n')}
      export { made } from './js/op/signature.ts';
      export { BinaryFunction, UnaryFunction } from './js/engine/abi.ts';
      export { RULES } from './js/grad/rules/index.ts';`,
    resolveDir: fromRoot(),
  },
  bundle: true,
  write: false,
  format: 'esm',
  platform: 'node',
  ignoreAnnotations: true,
  loader: { '.wasm': 'empty', '.sha256': 'text' },
  logLevel: 'error',
  plugins: [notesSignatures],
});
const bundle = Buffer.from(outputFiles[0].contents).toString('base64');
const { made, BinaryFunction, UnaryFunction, RULES } = await import(
  `data:text/javascript;base64,${bundle}`
);

/** By file, the lazy ops whose names are not written in their definitions. */
const COMPUTED_NAMES = {
  'fft/transforms/op.ts': words('fft ifft rfft irfft hfft ihfft'),
  'linalg/orthogonal/marks.ts': words('pinv equivalent'),
  'numpy/elementwise/complex.ts': words('real imag'),
  'numpy/elementwise/ops.ts': Object.keys({ ...UnaryFunction, ...BinaryFunction }),
  // Twins of the core's ops, whose rules they share.
  'numpy/elementwise/run.ts': [],
  'numpy/statistics/missing.ts': words('nansum nanmean nanmin nanmax nanvar nanstd'),
  'numpy/statistics/partition.ts': words('partition argpartition'),
};

/** A lazy op does not exist until it is called, so its name comes from the source. */
function lazyOpsIn(file) {
  const code = fs.readFileSync(fromRoot('js', file), 'utf8').replace(/\/\*.*?\*\//gs, '');
  return [...code.matchAll(/\blazyOp\(\s*(?:'(\w+)')?/g)].flatMap(
    ([, name]) => name ?? COMPUTED_NAMES[file] ?? assert.fail(`list the lazy ops of ${file}`),
  );
}

const lazyOps = fs
  .readdirSync(fromRoot('js'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) => lazyOpsIn(file.replaceAll('\\', '/')));
const allOps = new Set([...made.map(({ name }) => name), ...lazyOps]);

const canBeRecorded = ({ effect, parameters }) =>
  !['reads', 'tests', 'imports'].includes(effect) &&
  parameters.some(({ name, kind }) => name !== 'out' && /^(tensors?|operand)$/.test(kind));

const excused = Object.values(OFF_THE_TAPE).flat();

it('has a rule or a reason for every op', () => {
  const recorded = [...made.filter(canBeRecorded).map(({ name }) => name), ...lazyOps];
  for (const name of words('add softmax chain svd fft hypot')) assert.ok(recorded.includes(name));
  const lacking = recorded.filter((name) => !RULES[name] && !excused.includes(name));
  assert.deepEqual([...new Set(lacking)], []);
});

it('has an op for every rule and every reason', () => {
  const strays = [...Object.keys(RULES), ...excused].filter((name) => !allOps.has(name));
  assert.deepEqual(strays, []);
});
