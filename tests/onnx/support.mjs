// Compares models' outputs, and gets the right ones from onnxruntime.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { onnxPython } from '../../scripts/toolchain.mjs';

export function decode(value) {
  if (Array.isArray(value)) return value.map(decode);
  return value && Tensor.deserialize(value);
}

/** Integers must be equal, and floats within `atol` and `rtol` of each expected element. */
export function assertSame(found, expected, { rtol, atol }, label) {
  if (!expected || Array.isArray(expected)) {
    assert.equal(found?.length, expected?.length, `${label}: length`);
    for (const [i, item] of (expected ?? []).entries())
      assertSame(found[i], item, { rtol, atol }, `${label}[${i}]`);
    return;
  }
  assert.deepEqual([found.dtype, found.shape], [expected.dtype, expected.shape], label);
  const isExact = /int|bool/.test(expected.dtype);
  const wanted = expected.toTypedArray();
  for (const [i, value] of found.toTypedArray().entries()) {
    const isNear = !isExact && Math.abs(value - wanted[i]) <= atol + rtol * Math.abs(wanted[i]);
    if (!(isNear && Number.isFinite(wanted[i])) && !Object.is(value, wanted[i]))
      assert.fail(`${label}[${i}]: ${value}, not ${wanted[i]}`);
  }
}

const textOf = ({ graph, opset = 21 }) =>
  `<ir_version: 10, opset_import: ["" : ${opset}, "com.microsoft" : 1, "local" : 1]> model ${graph}`;

/** For each case, the `bytes` of its model, its `feeds` and their `results`, from one Python process. */
export function buildModels(cases) {
  seed(18);
  const sent = cases.map((each) => ({
    text: textOf(each),
    weights: each.weights?.() ?? {},
    feeds: [each.feeds?.() ?? []].flat(),
  }));
  const options = { input: JSON.stringify(sent), maxBuffer: 2 ** 28 };
  const answers = JSON.parse(execFileSync(onnxPython(), ['-B', 'tests/onnx/runtime.py'], options));
  return answers.map(({ model = '', results, error }, i) => ({
    error,
    bytes: Buffer.from(model, 'base64'),
    feeds: sent[i].feeds,
    results: decode(results),
  }));
}

/**
 * A test for each case: { name, graph, opset, weights, feeds, tolerance, ops }. `graph` is in ONNX's
 * text format, as `(float[N] x) => (float[N] y) { y = Add(x, w) }`. `weights()` gives tensors by name, and
 * `feeds()` one such object or several. `ops`, if given, lists what must run after rewriting.
 */
export function itMatchesRuntime(cases) {
  for (const [i, { error, bytes, feeds, results }] of buildModels(cases).entries()) {
    const { name, tolerance = 2e-5, ops } = cases[i];
    it(name, () => {
      assert.equal(error, undefined);
      assert.ok(feeds.length, 'the case has no feeds');
      const model = readModel(bytes);
      // Twice, as the second run reuses what the first computed of shapes.
      for (const at of [...feeds.keys(), ...feeds.keys()]) {
        const outputs = model.run(feeds[at]);
        for (const [j, { name: output }] of model.outputs.entries())
          assertSame(outputs[output], results[at][j], { rtol: tolerance, atol: tolerance }, output);
      }
      if (ops)
        assert.deepEqual(
          model.profile(feeds.at(-1)).map(({ op }) => op),
          ops,
        );
    });
  }
}

const TYPES = { fp16: 'float16', fp32: 'float', fp64: 'double' };

/** A model of one node, whose inputs are all fed. Each is a shape, a function that makes it, or ''. */
export function single(opset, op, given, outputs = 'y') {
  const makers = given.map((input) => (Array.isArray(input) ? () => Tensor.randn(input) : input));
  const names = makers.map((make, i) => make && `x${i}`);
  const feeds = () =>
    Object.fromEntries(makers.flatMap((make, i) => (make ? [[names[i], make()]] : [])));
  const inputs = Object.entries(feeds());
  const declared = inputs.map(([name, { dtype }]) => `${TYPES[dtype] ?? dtype}[] ${name}`);
  const shown = inputs.map(([, x]) =>
    x.dtype === 'int64' && x.size < 9 ? x.toTypedArray() : `[${x.shape}]`,
  );
  return {
    name: `${op}, opset ${opset}: ${shown.join('; ')}`,
    opset,
    graph: `(${declared}) => (${outputs}) { ${outputs} = ${op}(${names}) }`,
    feeds,
  };
}
