// What a config asks for and the examples do not compute is refused by name, before any download.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openMiniLm } from '../../examples/models/minilm.mjs';
import { openResNet } from '../../examples/models/resnet.mjs';
import { openSmolLm } from '../../examples/models/smollm.mjs';

const REFUSED = [
  [openSmolLm, { rope_scaling: { rope_type: 'llama3', factor: 8 } }, 'rope_scaling.rope_type'],
  [openSmolLm, { rope_scaling: { type: 'linear', factor: 2 } }, 'rope_scaling.type'],
  [openSmolLm, { rope_parameters: { rope_type: 'yarn' } }, 'rope_parameters.rope_type'],
  [
    openSmolLm,
    { rope_parameters: { partial_rotary_factor: 0.5 } },
    'rope_parameters.partial_rotary_factor',
  ],
  [openSmolLm, { partial_rotary_factor: 0.5 }],
  [openSmolLm, { rope_interleaved: true }],
  [openSmolLm, { attention_bias: true }],
  [openSmolLm, { mlp_bias: true }],
  [openSmolLm, { hidden_act: 'relu2' }],
  [openSmolLm, { model_type: 'qwen2' }],
  [openSmolLm, { quantization_config: { quant_method: 'fp8' } }],
  [openMiniLm, { model_type: 'roberta' }],
  [openMiniLm, { position_embedding_type: 'relative_key' }],
  [openMiniLm, { is_decoder: true }],
  [openMiniLm, { hidden_act: 'mish' }],
  [openResNet, { architecture: 'resnet50' }],
  [openResNet, { model_type: 'resnet' }],
  [openResNet, { global_pool: 'max' }],
  [openResNet, { model_args: { output_stride: 8 } }],
];

for (const [open, config, key = Object.keys(config)[0]] of REFUSED) {
  test(`${open.name} refuses ${JSON.stringify(config)}`, () =>
    assert.rejects(open({ json: async () => config }), {
      message: new RegExp(`^config.json sets ${key} to `),
    }));
}
