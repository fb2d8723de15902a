// Attention, and rotary positions.
import { Tensor } from '../../../core.ts';
import { attention as attend } from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { countAlong } from '../../values.ts';
import { softmax } from '../math/activations.ts';
import { isFloat, workingDtype } from '../precision.ts';

/** [batch, length, heads · dim] as [batch, heads, length, dim]. */
export function splitHeads(x: Tensor, heads: number): Tensor {
  const [batch, length, width] = x.shape;
  if (x.ndim !== 3 || heads < 1 || width % heads)
    invalid(`shape [${x.shape}] does not split into ${heads} heads`);
  return x.reshape([batch, length, heads, width / heads]).transpose(1, 2);
}

export const joinHeads = (x: Tensor): Tensor => x.transpose(1, 2).flatten(2);

/** Each head as many times over as makes `heads` of them. */
export function repeatHeads(x: Tensor, heads: number): Tensor {
  const [batch, own, ...rest] = x.shape;
  if (heads % own) invalid(`${heads} heads are not a multiple of ${own}`);
  return x
    .unsqueeze(2)
    .expand([batch, own, heads / own, ...rest])
    .flatten(1, 2);
}

/** So many repay a copy of keys and values whose heads are interleaved, and crowd the cache's sets. */
const MANY_QUERIES = 128;

/** What to give the kernel. */
export const operandsOf = (q: Tensor, k: Tensor, v: Tensor): [Tensor, Tensor, Tensor] =>
  q.shape[2] < MANY_QUERIES ? [q, k, v] : [q, k.contiguous(), v.contiguous()];

const headsOf = (x: Tensor, heads: number | undefined, name: string) =>
  x.ndim === 4 ? x : splitHeads(x, required(heads, name));

/** What is added to the scores. The first query is at position `start`, and `lengths` ends the keys. */
function biasOf(
  [q, k, mask, lengths]: Tensor[],
  start: Tensor | number,
  { is_causal, left_window_size = -1, right_window_size = -1 }: Attributes,
): Tensor | undefined {
  const keys = k.shape[2];
  let bias: Tensor | undefined = mask;
  const hide = (isSeen: Tensor) => {
    bias = Tensor.where(isSeen, bias ?? Tensor.scalar(0), -Infinity);
  };
  if (mask?.dtype === 'bool') {
    bias = undefined;
    hide(mask);
  } else if (mask && !isFloat(mask)) bias = mask.to('fp32');
  const lacking = keys - (bias?.shape.at(-1) ?? keys);
  if (bias && lacking > 0)
    bias = bias.pad(
      bias.shape.map((_, axis) => [0, axis === mask.ndim - 1 ? lacking : 0]),
      -Infinity,
    );
  const right = is_causal ? 0 : right_window_size;
  if (right >= 0 || left_window_size >= 0) {
    const ahead = countAlong(keys, 3, 4).sub(countAlong(q.shape[2], 2, 4).add(start));
    if (right >= 0) hide(ahead.le(right));
    if (left_window_size >= 0) hide(ahead.ge(-left_window_size));
  }
  if (lengths) hide(countAlong(keys, 3, 4).lt(lengths));
  return bias;
}

/** With the whole matrix of scores, which it also gives at each stage. */
function attendPlainly([q, k, v]: Tensor[], bias: Tensor | undefined, scale: number, cap: number) {
  const dtype = workingDtype(q);
  const [queries, keys, values] = [q, k, v].map((x) => repeatHeads(x.to(dtype), q.shape[1]));
  const scores = queries.matmul(keys.mT).mul(scale);
  const capped = cap > 0 ? scores.div(cap).tanh().mul(cap) : scores;
  const biased = bias ? capped.add(bias) : capped;
  const shares = softmax(biased, -1);
  const weights = bias
    ? shares.maskedFill(bias.eq(-Infinity).all(-1, { keepDims: true }), 0)
    : shares;
  return { y: weights.matmul(values), stages: { 0: scores, 1: capped, 2: biased, 3: weights } };
}

const Attention: Operator = (inputs, attributes, { wanted, opset }) => {
  const [query, key, value, mask, pastKey, pastValue, given] = inputs;
  const q = headsOf(query, attributes.q_num_heads, 'q_num_heads');
  const [k, v] = [key, value].map((x, i) => {
    const past = i ? pastValue : pastKey;
    const present = headsOf(x, attributes.kv_num_heads, 'kv_num_heads');
    return past ? Tensor.concat([past, present], 2) : present;
  });
  const { scale = q.shape[3] ** -0.5, softcap = 0, qk_matmul_output_mode = 0 } = attributes;
  const lengths = given?.reshape([-1, 1, 1, 1]);
  const start = pastKey?.shape[2] ?? lengths?.sub(q.shape[2]) ?? 0;
  const isPlain = softcap > 0 || wanted[3] || q.dtype === 'fp64' || v.dtype === 'fp64';
  // The kernel skips the hidden half, but only aligns the last query with the last key.
  const causal = !isPlain && !!attributes.is_causal && start === k.shape[2] - q.shape[2];
  const rest = causal ? { ...attributes, is_causal: 0 } : attributes;
  // From opset 24 on, a mask that is too short hides the keys that it lacks, and does not broadcast.
  const spread =
    opset < 24 && mask?.shape.at(-1) === 1
      ? mask.expand([...mask.shape.slice(0, -1), k.shape[2]])
      : mask;
  const bias = biasOf([q, k, spread, lengths], start, rest);
  const plain = isPlain ? attendPlainly([q, k, v], bias, scale, softcap) : undefined;
  const y = (plain?.y ?? attend(...operandsOf(q, k, v), { mask: bias, scale, causal })).to(q.dtype);
  const stage = plain && choose(plain.stages, 'qk_matmul_output_mode', qk_matmul_output_mode);
  return [query.ndim === 4 ? y : joinHeads(y), k, v, stage?.to(q.dtype)];
};

const RotaryEmbedding: Operator = ([input, cosines, sines, positions], attributes) => {
  const x = headsOf(input, attributes.num_heads, 'num_heads');
  const width = attributes.rotary_embedding_dim || x.shape[3];
  const half = width / 2;
  const [cos, sin] = [cosines, sines].map((table) => {
    if (table.shape.at(-1) !== half)
      invalid(`a cache of shape [${table.shape}] does not suit ${width} rotated elements`);
    return (positions ? table.take(positions, 0) : table).unsqueeze(-3);
  });
  const [turned, rest] = x.split([width, x.shape[3] - width], 3);
  const axis = attributes.interleaved ? 4 : 3;
  const pairs = turned.reshape([...x.shape.slice(0, 3), ...(axis === 4 ? [half, 2] : [2, half])]);
  const [a, b] = pairs.split(2, axis).map((part) => part.squeeze(axis));
  const parts = [a.mul(cos).sub(b.mul(sin)), a.mul(sin).add(b.mul(cos))];
  const rotated = Tensor.stack(parts, axis).flatten(3);
  const y = rest.size ? Tensor.concat([rotated, rest], 3) : rotated;
  return input.ndim === 4 ? y : joinHeads(y);
};

export const attention: Operators = { Attention, RotaryEmbedding };
