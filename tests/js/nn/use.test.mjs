// The layers' refusals, lifetimes and use of memory.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { scope, Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';
import { assertFails } from '../support/assertions.mjs';
import { inChild } from '../support/child.mjs';

const ones = (...shape) => Tensor.ones(shape);
const [image, heads] = [ones(1, 4, 5, 5), ones(1, 2, 3, 8)];
const packed = nn.quantize(ones(3, 32), 'q4_0');
const { fromBytes } = nn.QuantizedTensor;

const REFUSALS = [
  [() => nn.relu([1]), 'argument', 'relu: expected a Tensor'],
  [
    () => nn.softmax(ones(2).to('fp64')),
    'dtype',
    "softmax: the input is fp64, but layers compute in fp32; convert it with to('fp32')",
  ],
  [() => nn.softmax(ones(2), 1), 'index', 'axis 1'],
  [() => nn.gelu(ones(2), { approximate: 'fast' }), 'argument', 'one of none, tanh'],
  [
    () => nn.layerNorm(ones(2, 3), ones(2)),
    'shape',
    'layerNorm: weight must have shape [3], not [2]',
  ],
  [() => nn.rmsNorm(ones(2), { eps: -1 }), 'argument', 'eps'],
  [() => nn.batchNorm(image, ones(4), ones(5)), 'shape', 'variance must have shape [4]'],
  [() => nn.groupNorm(image, 3), 'argument', 'divide the 4 channels of [1,4,5,5], not 3'],
  [() => nn.batchNormTraining(ones(1, 3)), 'shape', 'one value in each channel'],
  [() => nn.batchNormTraining(image, { momentum: 2 }), 'argument', 'from 0 to 1'],
  [
    () => nn.linear(ones(2, 3), ones(3, 4)),
    'shape',
    'input [2,3] must end with 4 to fit weight [3,4]',
  ],
  [() => nn.linear(ones(2, 3), packed), 'shape', 'must end with 32'],
  [() => nn.linear(ones(3), ones(3)), 'shape', 'weight must be [out, in]'],
  [
    () => nn.linear(ones(3), ones(2, 3), { activation: 'swish' }),
    'argument',
    'relu, sigmoid, silu',
  ],
  [() => nn.attention(ones(3, 8), heads, heads), 'shape', '[batch, heads, length, dim]'],
  [() => nn.attention(ones(1, 3, 3, 8), heads, heads), 'shape', 'a multiple of those of k'],
  [() => nn.attention(heads, heads, ones(1, 2, 4, 8)), 'shape', 'k and v must have the same'],
  [
    () => nn.attention(heads, heads, heads, { mask: ones(2) }),
    'shape',
    'mask [2] does not broadcast to [1,2,3,3]',
  ],
  [() => nn.attention(heads, heads, heads, { mask: ones(3).to('int32') }), 'dtype', "to('bool')"],
  [() => nn.rope(ones(2, 3)), 'shape', 'even dim'],
  [
    () => nn.conv2d(image, ones(2, 3, 1, 1)),
    'shape',
    'weight [2,3,1,1] does not fit input [1,4,5,5]',
  ],
  [() => nn.conv2d(image, ones(2, 4, 7, 1)), 'shape', 'spans 7'],
  [() => nn.conv2d(image, ones(2, 4, 1, 1), { stride: 0 }), 'argument', 'stride must be 1 or more'],
  [() => nn.conv2d(image, ones(2, 4, 1, 1), { padding: 2 ** 20 }), 'shape', 'limit'],
  [() => nn.conv2d(image, ones(2, 4, 1, 1), { padding: 'same' }), 'argument', 'padding'],
  [() => nn.maxPool2d(image, 2, { padding: 2 }), 'argument', 'at most half'],
  [() => nn.interpolate(image, [2, 2], { mode: 'cubic' }), 'argument', 'nearest, bilinear'],
  [() => nn.quantize(ones(2, 40), 'q8_0'), 'shape', 'rows of 40 do not fill blocks of 32'],
  [() => nn.quantize(ones(2, 32), 'q5_1'), 'argument', 'q8_0, q4_0'],
  [
    () =>
      nn.quantize(
        ones(9, 64).pad(
          [
            [0, 1],
            [0, 0],
          ],
          NaN,
        ),
        'q8_0',
      ),
    'argument',
    'row 9, from column 0',
  ],
  [() => nn.quantize(ones(1, 32).mul(1e6), 'q4_0'), 'argument', 'too large'],
  [() => fromBytes(new Uint8Array(18), [1, 32], 'q8_0'), 'shape', 'takes 34 bytes, but 18'],
  [() => fromBytes(new Uint8Array(18).fill(255), [1, 32], 'q4_0'), 'argument', 'not finite'],
  [() => ones(3).matmul(packed), 'argument', 'not a QuantizedTensor; pass it to linear'],
  [() => packed.take([3]), 'index', 'take:'],
];

for (const [action, code, text] of REFUSALS)
  it(`refuses ${action}`, () => void assertFails(action, code, text));

it('a NaN or an infinity in the input of quantized weights gives NaN in its own row', () => {
  for (const format of ['q8_0', 'q4_0']) {
    const x = ones(3, 32);
    x.set(NaN, 0, 5);
    x.set(Infinity, 1, 31);
    const sums = nn.linear(x, nn.quantize(ones(1, 32), format));
    assert.deepEqual(sums.isFinite().toArray(), [[0], [0], [1]]);
  }
});

it('a quantized tensor follows scopes as a tensor does', () => {
  const make = () => nn.quantize(ones(1, 32), 'q4_0');
  let dropped;
  let kept;
  const { returned } = scope(() => {
    [dropped, kept] = [make(), make().keep()];
    return { returned: make() };
  });
  for (const weight of [kept, returned]) assert.equal(weight.dequantize().sum().item(), 32);
  returned.dispose();
  for (const weight of [dropped, returned])
    assertFails(() => nn.linear(ones(32), weight), 'disposed');
});

it('attention, conv2d and half weights need little more memory than their operands', async () => {
  const results = await inChild(async () => {
    const { configure, scope, Tensor } = await import('synor-tensor');
    const nn = await import('synor-tensor/nn');
    configure({ maxHeapBytes: 24 * 2 ** 20 });
    // The scores would take 256 MiB, the unfolded image 196 MiB, and the widened weights 32 MiB.
    return [
      () => nn.attention(...Array(3).fill(Tensor.ones([1, 1, 8192, 8]))),
      () => nn.conv2d(Tensor.ones([1, 4, 512, 512]), Tensor.ones([1, 4, 7, 7])),
      () => nn.linear(Tensor.ones([8, 2048]), Tensor.ones([4096, 2048], 'fp16')),
    ].map((call) => scope(() => Math.round(call().min().item())));
  });
  assert.deepEqual(results, [1, 196, 2048]);
});
