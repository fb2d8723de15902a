// Every attribute that an operator reads, by kind. A node with any other is refused, not misread.
import type { Tensor } from '../../core.ts';
import type { Graph, ValueType } from './graph.ts';

// biome-ignore format: a name on each line would be no easier to search
export const NAMES = {
  number: [
    'K', 'N', 'accuracy_level', 'align_corners', 'allowzero', 'alpha', 'antialias', 'axis', 'batch_axis',
    'batch_dims', 'beta', 'bias', 'bits', 'block_size', 'blocksize', 'ceil_mode', 'center_point_box',
    'chunk_size', 'clip', 'count_include_pad', 'cubic_coeff_a', 'detect_negative', 'detect_positive',
    'dilation', 'dtype', 'end', 'epsilon', 'exclude_outside', 'exclusive', 'extrapolation_value', 'fmod',
    'gamma', 'group', 'group_size', 'hidden_size', 'high', 'ignore_index', 'input_forget', 'interleaved',
    'inverse', 'is_causal', 'k', 'keepdims', 'kv_num_heads', 'lambd', 'largest', 'layout',
    'left_window_size', 'linear_before_reset', 'low', 'max', 'mean', 'min', 'momentum', 'new_axis',
    'noop_with_empty_axes', 'num_groups', 'num_heads', 'num_outputs', 'num_scan_inputs', 'offset_group',
    'onesided', 'output_datatype', 'output_dtype', 'output_height', 'output_type', 'output_width', 'p',
    'periodic', 'precision', 'q_num_heads', 'qk_matmul_output_mode', 'radix', 'ratio', 'reverse',
    'right_window_size', 'rotary_embedding_dim', 'sample_size', 'sampling_ratio', 'saturate', 'scale',
    'seed', 'select_last_index', 'size', 'softcap', 'softmax_precision', 'sorted', 'spatial',
    'spatial_scale', 'start', 'stash_type', 'storage_order', 'time_axis', 'to', 'training_mode', 'transA',
    'transB', 'transBatchA', 'transBatchB', 'upper', 'v_num_heads', 'value',
  ],
  numbers: [
    'activation_alpha', 'activation_beta', 'axes', 'dilations', 'directions', 'ends', 'kernel_shape',
    'output_padding', 'output_shape', 'pads', 'perm', 'pooled_shape', 'scales', 'scan_input_axes',
    'scan_input_directions', 'scan_output_axes', 'scan_output_directions', 'shape', 'split', 'starts',
    'strides',
  ],
  text: [
    'activation', 'approximate', 'auto_pad', 'coordinate_transformation_mode', 'direction', 'equation',
    'format', 'keep_aspect_ratio_policy', 'mode', 'nearest_mode', 'padding_mode', 'reduction',
    'round_mode', 'update_rule',
  ],
  texts: ['activations'],
  tensor: ['value'],
  graph: ['body', 'else_branch', 'then_branch'],
  type: ['type'],
} as const;

interface Kinds {
  number: number;
  numbers: readonly number[];
  text: string;
  texts: readonly string[];
  tensor: Tensor;
  graph: Graph;
  type: ValueType;
}

export type Kind = keyof Kinds;
type Name<Of extends Kind = Kind> = (typeof NAMES)[Of][number];

export type Attributes = {
  readonly [Each in Name]?: { [Of in Kind]: Each extends Name<Of> ? Kinds[Of] : never }[Kind];
};
