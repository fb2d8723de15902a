// Layers and optimizers against PyTorch: their results, and the gradients of all their float inputs.
// `TABLES=convolution` runs one table of ./layers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { vjp } from 'synor-tensor/grad';
import { readSafetensors, writeSafetensors } from 'synor-tensor/io';
import { capture } from '../../scripts/lib/process.mjs';
import { modelPython } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';
import { RELAYOUTS } from '../js/support/layouts.mjs';

const names = fs.readdirSync('tests/models/layers').map((file) => path.basename(file, '.mjs'));
const tables = new Map();
// A table's default export lists { name, inputs, ours, torch, tolerance, hasGradient }. `inputs` gives
// tensors by name, `ours` takes them, and `torch` is Python that ends in an expression of them.
for (const name of process.env.TABLES?.split(',') ?? names)
  tables.set(name, (await import(`./layers/${name}.mjs`)).default);
const cases = [...tables.values()].flat();

seed(1);
const inputs = cases.map((each) => each.inputs());
const folder = temporaryFolder();
const file = (name) => path.join(folder, name);
for (const [i, tensors] of inputs.entries())
  fs.writeFileSync(file(`${i}.in`), writeSafetensors(tensors));
const programs = cases.map(({ torch, hasGradient = true }) => [torch, hasGradient]);
fs.writeFileSync(file('cases.json'), JSON.stringify(programs));
capture(modelPython(), ['-B', 'tests/models/layers.py', folder]);

function assertNear(found, expected, tolerance, label) {
  assert.deepEqual(found.shape, expected.shape, `${label}: shape`);
  const wanted = expected.toTypedArray('fp64');
  const largest = wanted.filter(Number.isFinite).reduce((a, b) => Math.max(a, Math.abs(b)), 0.01);
  for (const [i, value] of found.toTypedArray('fp64').entries()) {
    const isNear = Math.abs(value - wanted[i]) <= tolerance * largest;
    assert.ok(isNear || Object.is(value, wanted[i]), `${label}[${i}]: ${value}, not ${wanted[i]}`);
  }
}

const isFloat = ([, { dtype }]) => /^(fp|bf)/.test(dtype);
const listOf = (result) => (result instanceof Tensor ? [result] : result);

function check({ ours, tolerance = 2e-5, hasGradient = true }, given, expected) {
  function run(tensors) {
    const forward = (floats) => listOf(ours({ ...tensors, ...floats }));
    if (!hasGradient) return [forward({}), {}];
    const floats = Object.fromEntries(Object.entries(tensors).filter(isFloat));
    const { value, pullback } = vjp(forward, floats);
    return [value, pullback(value.map((y, i) => expected.get(`seed.${i}`).to(y.dtype)))[0]];
  }
  function compare([results, gradients], how) {
    assert.ok(!expected.has(`result.${results.length}`), `${how}: a result is missing`);
    for (const [i, y] of results.entries())
      assertNear(y, expected.get(`result.${i}`), tolerance, `${how}: result ${i}`);
    for (const [name, gradient] of Object.entries(gradients))
      assertNear(gradient, expected.get(`gradient.${name}`), tolerance, `${how}: by ${name}`);
  }
  for (const [how, relayout] of Object.entries(RELAYOUTS))
    compare(run(Object.fromEntries(Object.entries(given).map(([k, x]) => [k, relayout(x)]))), how);
  const compiled = compile(run);
  compiled(given);
  compare(compiled(given), 'replayed');
}

for (const [title, table] of tables) {
  describe(title, () => {
    for (const each of table) {
      const i = cases.indexOf(each);
      it(each.name, () => {
        const { tensors, metadata } = readSafetensors(fs.readFileSync(file(`${i}.out`)));
        assert.equal(metadata.error, undefined);
        check(each, inputs[i], tensors);
      });
    }
  });
}
