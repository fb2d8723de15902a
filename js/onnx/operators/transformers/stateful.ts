// Layers that carry a state of fixed size from one call to the next.
import { scope, Tensor } from '../../../core.ts';
import { conv1d } from '../../../nn/index.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, required } from '../../refuse.ts';
import { joinHeads, repeatHeads, splitHeads } from './attention.ts';

/** Whether each rule decays the state, and whether it corrects it. */
const RULES = {
  linear: [false, false],
  gated: [true, false],
  delta: [false, true],
  gated_delta: [true, true],
};

const LinearAttention: Operator = (inputs, attributes, { wanted }) => {
  const [query, key, value, past, decay, beta] = inputs;
  const { update_rule = 'gated_delta', q_num_heads, kv_num_heads, v_num_heads } = attributes;
  const [isGated, isDelta] = choose(RULES, 'update_rule', update_rule);
  const keyHeads = required(kv_num_heads, 'kv_num_heads');
  const queryHeads = required(q_num_heads, 'q_num_heads');
  const heads = v_num_heads || keyHeads;
  const split = (x: Tensor, count: number) => splitHeads(x.to('fp32'), count);
  const q = repeatHeads(split(query, queryHeads), v_num_heads || queryHeads);
  const k = repeatHeads(split(key, keyHeads), heads);
  const v = split(value, heads);
  const gates = isGated && split(required(decay, 'decay'), heads).exp();
  const rates = isDelta && split(required(beta, 'beta'), beta.shape[2]);
  const [batch, outHeads, length, depth] = q.shape;
  const stateShape = [batch, heads, depth, v.shape[3]];
  const state = past ? past.to('fp32').clone() : Tensor.zeros(stateShape);
  const y = Tensor.empty([batch, outHeads, length, v.shape[3]]);
  const states = wanted[2] ? Tensor.empty([batch, length, ...stateShape.slice(1)]) : undefined;
  for (let t = 0; t < length && state.size; t++)
    scope(() => {
      const now = (x: Tensor) => x.slice(':', ':', { start: t, stop: t + 1 });
      if (gates) state.mul(now(gates).mT, { out: state });
      const update = rates ? now(v).sub(now(k).matmul(state)).mul(now(rates)) : now(v);
      state.add(now(k).mT.mul(update), { out: state });
      const found = now(q).reshape([batch, heads, -1, depth]).matmul(state);
      now(y).assign(found.reshape([batch, outHeads, 1, -1]));
      states?.slice(':', t).assign(state);
    });
  const { dtype } = past ?? query;
  const output = joinHeads(y.mul(attributes.scale || depth ** -0.5));
  return [output.to(query.dtype), state.to(dtype), states?.to(dtype)];
};

const ACTIVATIONS = { none: 'none', silu: 'silu', swish: 'silu' } as const;

const CausalConvWithState: Operator = ([x, weight, bias, past], attributes) => {
  const { dilation = 1, activation: name = 'none' } = attributes;
  const [batch, channels, length] = x.shape;
  const history = (weight.shape[2] - 1) * dilation;
  const padded = Tensor.concat([past ?? Tensor.zeros([batch, channels, history], x.dtype), x], 2);
  const activation = choose(ACTIVATIONS, 'activation', name);
  const y = x.size ? conv1d(padded, weight, bias, { dilation, groups: channels, activation }) : x;
  return [y, padded.split([length, history], 2)[1].clone()];
};

export const stateful: Operators = { LinearAttention, CausalConvWithState };
