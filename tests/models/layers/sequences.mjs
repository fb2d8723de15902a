// Linear, softmax, rotary positions and attention.
import { Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';

const normal = (shapes) => () =>
  Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, Tensor.randn(shape)]));

const ACTIVATIONS = {
  none: 'y',
  relu: 'F.relu(y)',
  sigmoid: 'y.sigmoid()',
  silu: 'F.silu(y)',
  gelu: 'F.gelu(y)',
  geluTanh: "F.gelu(y, approximate='tanh')",
  tanh: 'y.tanh()',
};

const linear = (x, outputs, activation = 'none') => ({
  name: `linear from [${x}] to ${outputs}, with ${activation}`,
  inputs: normal({ x, w: [outputs, x.at(-1)], b: [outputs] }),
  ours: ({ x, w, b }) => nn.linear(x, w, b, { activation }),
  torch: `y = F.linear(x, w, b)\n${ACTIVATIONS[activation]}`,
});

const softmaxes = (shape, axis) => ({
  name: `softmax and logSoftmax of [${shape}] along ${axis}`,
  inputs: normal({ x: shape }),
  ours: ({ x }) => [nn.softmax(x, axis), nn.logSoftmax(x, axis)],
  torch: `x.softmax(${axis}), x.log_softmax(${axis})`,
});

const inHalves = (each, dtype, tolerance) => ({
  ...each,
  name: `${each.name}, in ${dtype}`,
  inputs: () => Object.fromEntries(Object.entries(each.inputs()).map(([k, x]) => [k, x.to(dtype)])),
  tolerance,
});

/** `mask` is a shape, and `sizes` are [batch, heads, queries, keys, dim, dim of the values]. */
function attention(sizes, { keyBatch, keyHeads, mask, isBoolean, causal, scale } = {}) {
  const [batch, heads, queries, keys, dim, outDim = dim] = sizes;
  const shared = [keyBatch ?? batch, keyHeads ?? heads, keys];
  const how = JSON.stringify({ keyBatch, keyHeads, mask, isBoolean, causal, scale });
  const shapes = { q: [batch, heads, queries, dim], k: [...shared, dim], v: [...shared, outDim] };
  return {
    name: `attention of [${sizes}] with ${how}`,
    inputs: () => ({
      ...normal(shapes)(),
      ...(mask && { mask: isBoolean ? Tensor.randn(mask).gt(0) : Tensor.randn(mask) }),
    }),
    ours: ({ q, k, v, mask }) => nn.attention(q, k, v, { mask, causal, scale }),
    torch: [
      `added = torch.zeros(${batch}, ${heads}, ${queries}, ${keys})`,
      mask && (isBoolean ? 'added = added.masked_fill(~mask, -torch.inf)' : 'added = added + mask'),
      causal && `added = added + torch.full_like(added, -torch.inf).triu(${keys - queries + 1})`,
      `spread = lambda x: x.repeat_interleave(${heads / shared[1]}, 1).expand(${batch}, -1, -1, -1)`,
      `F.scaled_dot_product_attention(q, spread(k), spread(v), added, scale=${scale ?? 'None'})`,
    ]
      .filter(Boolean)
      .join('\n'),
  };
}

export default [
  ...Object.keys(ACTIVATIONS).map((activation) => linear([2, 3, 7], 5, activation)),
  linear([7], 3),
  linear([0, 4], 3),
  linear([2, 0], 3),
  linear([2, 4], 0),
  inHalves(linear([30, 20], 9, 'gelu'), 'fp16', 4e-3),
  softmaxes([3, 21], -1),
  softmaxes([4, 3, 2], 0),
  softmaxes([], 0),
  softmaxes([0, 3], 1),
  inHalves(softmaxes([3, 50], 1), 'bf16', 4e-2),
  {
    name: 'rope from an offset',
    inputs: normal({ x: [2, 5, 6] }),
    ours: ({ x }) => nn.rope(x, { offset: 3, base: 100 }),
    torch: `
angles = torch.arange(3, 8)[:, None] * 100 ** (-torch.arange(3) / 3)
turned = torch.complex(x[..., :3], x[..., 3:]) * torch.exp(1j * angles)
torch.cat([turned.real, turned.imag], -1)`,
  },
  attention([2, 2, 5, 7, 4]),
  attention([1, 2, 70, 150, 19, 5], { causal: true, scale: 0.3 }),
  attention([1, 1, 33, 33, 140], { causal: true }),
  attention([1, 2, 70, 9, 8], { causal: true }),
  attention([2, 6, 1, 40, 16], { keyHeads: 2 }),
  attention([3, 4, 6, 5, 3], { keyBatch: 1, keyHeads: 2, mask: [3, 4, 6, 5] }),
  attention([2, 2, 40, 3, 8], { mask: [40, 3], isBoolean: true }),
  ...[[35, 9], [4, 35, 9], [3, 1, 1, 9], [35, 1], []].map((mask) =>
    attention([3, 4, 35, 9, 8], { keyHeads: 2, mask, causal: mask.length === 3 }),
  ),
  attention([1, 2, 0, 3, 4], { mask: [3] }),
  attention([1, 2, 3, 0, 4]),
  inHalves(attention([1, 2, 20, 20, 8], { mask: [20, 20] }), 'fp16', 2e-3),
];
