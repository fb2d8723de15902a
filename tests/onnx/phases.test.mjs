import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { assertRelative } from '../js/support/assertions.mjs';
import { buildModels, itMatchesRuntime } from './support.mjs';

// As PyTorch exports atan2.
const angleOf = (input, parts) => `(${input} x) => (float[] y)
  <int64 first = {0}, int64 second = {1}, int64 four = {4}, float zero = {0}, float pi = {3.1415927}> {
  z = ${parts}
  re = Gather<axis = -1>(z, first) im = Gather<axis = -1>(z, second)
  ratio = Div(im, re) angle = Atan(ratio) above = Add(angle, pi) below = Sub(angle, pi)
  isAbove = Greater(im, zero) turned = Where(isAbove, above, below)
  isLeft = Less(re, zero) y = Where(isLeft, turned, angle) }`;

it("gives a spectrum's real bins the phases that numpy.angle does", () => {
  const [{ bytes }] = buildModels([
    { graph: angleOf('float[1, 4, 1]', 'STFT(x, four, "", four)') },
  ]);
  const { y } = readModel(bytes).run({ x: Tensor.from([-1, -2, -2, -1]).reshape([1, 4, 1]) });
  // The spectrum is -6, 1 + i and 0.
  assert.deepEqual(y.shape, [1, 1, 3]);
  assertRelative(y, [Math.PI, Math.PI / 4, 0], 1e-6);
});

itMatchesRuntime([
  {
    name: 'leaves the same formula alone on other values',
    graph: angleOf('float[2, 2]', 'Identity(x)'),
    feeds: () => ({ x: Tensor.from([-1, 0, -1, 1]).reshape([2, 2]) }),
  },
]);
