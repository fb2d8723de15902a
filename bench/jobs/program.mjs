// Runs one program in one style.
import assert from 'node:assert/strict';
import { makeInputs } from '../harness/inputs.mjs';
import { meanTime } from '../harness/programs.mjs';
import { PROGRAMS } from '../programs.mjs';

const LIBRARIES = { synor: 'synor-tensor', baseline: '../../build/baseline/dist/node/index.mjs' };

let step;

const inputsOf = ({ shapes, range = [0, 1], isSorted }, size) =>
  makeInputs({ inputs: shapes(size).map((shape) => ({ shape, dtype: 'fp32', range, isSorted })) });

async function prepareOurs({ ops }, inputs, { style, library }) {
  const { Tensor, scope } = await import(LIBRARIES[library]);
  const tensors = inputs.map(({ values, shape }) =>
    Tensor.from(values, { shape, copy: style !== 'aliased' }),
  );
  const plain = (...given) => ops(given, Tensor);
  const isCompiled = style.startsWith('compiled');
  const run = isCompiled ? (await import('synor-tensor/compile')).compile(plain) : plain;
  const steps = {
    scope: () => scope(() => void run(...tensors)),
    compiled: () => run(...tensors).dispose(),
  };
  // The first call of a compiled function is its plain run.
  run(...tensors);
  return { values: run(...tensors).toTypedArray(), step: steps[style] ?? (() => run(...tensors)) };
}

/** Checks the result against the loop's, and warms up. */
export async function open({ name, size, ...entrant }, warmUpMs) {
  const program = PROGRAMS[name];
  const inputs = inputsOf(program, size);
  const prepared =
    entrant.library === 'jax-js'
      ? await (await import('../peers/jax-programs.mjs')).prepare(name, inputs)
      : await prepareOurs(program, inputs, entrant);
  const arrays = inputs.map(({ values }) => values);
  const out = new Float32Array(prepared.values.length);
  program.loop(size, arrays, out);
  const tolerance = 1e-3 * out.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const wrong = out.filter((value, i) => !(Math.abs(value - prepared.values[i]) <= tolerance));
  assert.ok(wrong.length <= (program.mayDiffer ?? 0) * out.length, 'the results differ');
  step = entrant.style === 'loop' ? () => program.loop(size, arrays, out) : prepared.step;
  await sample(warmUpMs);
}

export const sample = (durationMs) => meanTime(step, durationMs);

/**
 * What `compile` adds for a chain of 50 ops on 16 elements, in a fresh process: to the first call, and
 * with the second, which plans and compiles. Then the whole time of a replay.
 */
export async function overheads() {
  const { Tensor } = await import('synor-tensor');
  const { compile } = await import('synor-tensor/compile');
  const timeOf = (work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const [a, b] = [Tensor.random([16]), Tensor.random([16])];
  function chain(x, y) {
    let z = x;
    for (let i = 0; i < 10; i++) z = z.mul(y).add(i).abs().sub(x).maximum(y);
    return z;
  }
  chain(a, b);
  const plain = timeOf(() => chain(a, b));
  const compiled = compile(chain);
  const [first, second] = [0, 1].map(() => timeOf(() => compiled(a, b)) - plain);
  step = () => compiled(a, b);
  await sample(300);
  return { first, second, replay: await sample(100) };
}
