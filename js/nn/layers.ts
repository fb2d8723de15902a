// The layers' definitions.
import {
  anyViewOf,
  computes,
  define,
  double,
  integers,
  kind,
  maps,
  read,
  readOptional,
} from '../core.ts';
import { Activation, packPoolOptions, Resampling } from '../engine/abi.ts';
import { nn } from './module.ts';
import { activation, bias, pair, x } from './parameters.ts';
import { QuantizedTensor } from './quantized.ts';
import { blockings, readQuantized, weights } from './weights.ts';

const { choice, key, optional, out, parameter, real, tensor } = kind;

const scales = optional(tensor('weight'));
const lastAxis = optional(kind.axis(), -1);
const eps = (usual: number) => key(real('eps'), usual);

const matrix = parameter('weight', 'tensor', (op, _, value) =>
  anyViewOf(op, value instanceof QuantizedTensor ? value.blocks : value),
);

const GELUS = choice('approximate', { none: Activation.gelu, tanh: Activation.geluTanh });
const approximate = parameter('approximate', 'choice', (op, name, value) =>
  GELUS.read(op, name, typeof value === 'boolean' ? (value ? 'tanh' : 'none') : value),
);

const padding = key(pair('padding'), [0, 0]);
const POOL = [x, pair('size'), key(pair('stride')), padding, out] as const;
const windows = (size: number[], stride = size, padding: number[]) =>
  integers(packPoolOptions({ size, stride, padding }));

const RESIZE = [
  x,
  pair('size'),
  key(choice('mode', Resampling), Resampling.nearest),
  key(kind.flag('antialias'), false),
  key(kind.flag('alignCorners'), false),
  out,
] as const;

const interpolateBackward = computes(
  RESIZE,
  (result, g, [height, width], mode, antialias, aligns) =>
    nn().syn_interpolate_backward(read(g), height, width, mode, +antialias, +aligns, result),
)('interpolateBackward');

const activates = (code: number) =>
  maps([x, out], (result, input) => nn().syn_activate(code, read(input), result));

export const layers = define({
  relu: activates(Activation.relu),
  sigmoid: activates(Activation.sigmoid),
  silu: activates(Activation.silu),
  gelu: maps([x, key(approximate, Activation.gelu), out], (result, input, form) =>
    nn().syn_activate(form, read(input), result),
  ),
  softmax: computes([x, lastAxis, out], (result, input, axis) =>
    nn().syn_softmax(read(input), axis, result),
  ),
  logSoftmax: computes([x, lastAxis, out], (result, input, axis) =>
    nn().syn_log_softmax(read(input), axis, result),
  ),
  layerNorm: computes([x, scales, bias, eps(1e-5), out], (result, input, weight, shifts, eps) =>
    nn().syn_layer_norm(read(input), readOptional(weight), readOptional(shifts), eps, result),
  ),
  rmsNorm: computes([x, scales, eps(2 ** -23), out], (result, input, weight, eps) =>
    nn().syn_rms_norm(read(input), readOptional(weight), eps, result),
  ),
  batchNorm: computes(
    [x, tensor('mean'), tensor('variance'), scales, bias, eps(1e-5), out],
    (result, input, mean, variance, weight, shifts, eps) =>
      nn().syn_batch_norm(
        read(input),
        read(mean),
        read(variance),
        readOptional(weight),
        readOptional(shifts),
        eps,
        result,
      ),
  ),
  linear: computes(
    [x, matrix, bias, activation, out],
    (result, input, weight, shifts, code) =>
      blockings.has(weight.storage)
        ? nn().syn_quantized_linear(
            read(input),
            readQuantized(weight),
            readOptional(shifts),
            code,
            result,
          )
        : nn().syn_linear(read(input), read(weight), readOptional(shifts), code, result),
    { relatives: weights },
  ),
  attention: computes(
    [
      tensor('q'),
      tensor('k'),
      tensor('v'),
      key(tensor('mask')),
      key(kind.flag('causal'), false),
      key(real('scale')),
      out,
    ],
    (result, q, k, v, mask, causal, scale) =>
      nn().syn_attention(
        read(q),
        read(k),
        read(v),
        readOptional(mask),
        +causal,
        scale === undefined ? 0 : double(scale),
        result,
      ),
  ),
  rope: computes(
    [x, key(kind.integer('offset'), 0), key(real('base'), 10_000), out],
    (result, input, offset, base) => nn().syn_rope(read(input), offset, base, result),
  ),
  maxPool2d: computes(POOL, (result, input, size, stride, padding) =>
    nn().syn_max_pool2d(read(input), windows(size, stride, padding), result),
  ),
  avgPool2d: computes(POOL, (result, input, size, stride, padding) =>
    nn().syn_avg_pool2d(read(input), windows(size, stride, padding), result),
  ),
  interpolate: computes(
    RESIZE,
    (result, input, [height, width], mode, antialias, aligns) =>
      nn().syn_resample(read(input), height, width, mode, +antialias, +aligns, result),
    { relatives: { transpose: interpolateBackward } },
  ),
});
