// Runs one program in one style. Each has a process of its own, so that it pays for its own garbage.
import assert from 'node:assert/strict';
import { makeInputs } from '../harness/inputs.mjs';
import { PROGRAMS } from '../programs.mjs';

const LIBRARIES = { synor: 'synor-tensor', baseline: '../../build/baseline/dist/node/index.mjs' };

let step;

/** Checks the result against the loop's, and warms up. */
export async function open({ name, size, style, library }, warmUpMs) {
  const { Tensor, scope } = await import(LIBRARIES[library]);
  const { shapes, loop, ops } = PROGRAMS[name];
  const inputs = makeInputs({
    inputs: shapes(size).map((shape) => ({ shape, dtype: 'fp32', range: [0, 1] })),
  });
  const arrays = inputs.map(({ values }) => values);
  const tensors = inputs.map(({ values, shape }) =>
    Tensor.from(values, { shape, copy: style !== 'aliased' }),
  );
  const result = ops(tensors, Tensor);
  const out = new Float32Array(result.size);
  loop(size, arrays, out);
  const expected = Tensor.from(out, { shape: result.shape });
  assert.ok(
    result.allClose(expected, { atol: 1e-3 * expected.abs().max().item() }),
    'the results differ',
  );
  const steps = {
    loop: () => loop(size, arrays, out),
    scope: () => scope(() => void ops(tensors, Tensor)),
  };
  step = steps[style] ?? (() => ops(tensors, Tensor));
  sample(warmUpMs);
}

/** The mean time of a run, as parking and collecting come in bursts. */
export function sample(durationMs) {
  const start = performance.now();
  let runs = 0;
  for (let batch = 1; performance.now() - start < durationMs; batch = Math.ceil(runs / 8)) {
    for (let i = 0; i < batch; i++) step();
    runs += batch;
  }
  return (performance.now() - start) / runs;
}
