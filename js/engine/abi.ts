// Generated from the C headers by `npm run build`. Do not edit.

export const MAX_RANK = 8;
export const MAX_SIZE = 2147483647;
export const MAX_THREADS = 64;
export const SLICE_OPEN = (-2147483647 - 1);
export const GROUP_NODES = 240;
export const GROUP_OPERANDS = 64;
export const SHORT_SUM = 8;

export const Dtype = {
  bool: 0,
  int4: 1,
  int8: 2,
  int16: 3,
  int32: 4,
  int64: 5,
  uint8: 6,
  uint16: 7,
  uint32: 8,
  uint64: 9,
  fp16: 10,
  bf16: 11,
  fp32: 12,
  fp64: 13,
  complex64: 14,
  complex128: 15,
} as const;

export const UnaryOp = {
  neg: 0,
  abs: 1,
  sign: 2,
  square: 3,
  sqrt: 4,
  rsqrt: 5,
  reciprocal: 6,
  exp: 7,
  expm1: 8,
  log: 9,
  log1p: 10,
  log2: 11,
  sin: 12,
  cos: 13,
  tan: 14,
  tanh: 15,
  erf: 16,
  floor: 17,
  ceil: 18,
  round: 19,
  trunc: 20,
  isNaN: 21,
  isFinite: 22,
  logicalNot: 23,
  bitwiseNot: 24,
} as const;

export const BinaryOp = {
  add: 0,
  sub: 1,
  mul: 2,
  div: 3,
  floorDiv: 4,
  truncDiv: 5,
  mod: 6,
  pow: 7,
  minimum: 8,
  maximum: 9,
  atan2: 10,
  eq: 11,
  ne: 12,
  lt: 13,
  le: 14,
  gt: 15,
  ge: 16,
  logicalAnd: 17,
  logicalOr: 18,
  logicalXor: 19,
  bitwiseAnd: 20,
  bitwiseOr: 21,
  bitwiseXor: 22,
  shiftLeft: 23,
  shiftRight: 24,
} as const;

export const Transform = {
  fft: 0,
  ifft: 1,
  rfft: 2,
  irfft: 3,
  hfft: 4,
  ihfft: 5,
} as const;

export const Scaling = {
  backward: 0,
  ortho: 1,
  forward: 2,
} as const;

export const UnaryFunction = {
  log10: 0,
  exp2: 1,
  cbrt: 2,
  sinh: 3,
  cosh: 4,
  asin: 5,
  acos: 6,
  atan: 7,
  asinh: 8,
  acosh: 9,
  atanh: 10,
  erfc: 11,
  sinc: 12,
  deg2rad: 13,
  rad2deg: 14,
  signbit: 15,
  isInf: 16,
} as const;

export const BinaryFunction = {
  hypot: 0,
  logaddexp: 1,
  copysign: 2,
  nextafter: 3,
} as const;

export const Norm = {
  layer: 0,
  rms: 1,
  group: 2,
  batch: 3,
} as const;

export const LossReduction = {
  mean: 0,
  sum: 1,
  none: 2,
} as const;

export const Activation = {
  none: 0,
  relu: 1,
  sigmoid: 2,
  silu: 3,
  gelu: 4,
  geluTanh: 5,
  tanh: 6,
} as const;

export const Resampling = {
  nearest: 0,
  bilinear: 1,
  bicubic: 2,
} as const;

export const QuantFormat = {
  q80: 0,
  q40: 1,
} as const;

export const Cell = {
  lstm: 0,
  gru: 1,
} as const;

export const ReduceOp = {
  sum: 0,
  prod: 1,
  mean: 2,
  min: 3,
  max: 4,
  var: 5,
  std: 6,
  norm: 7,
  any: 8,
  all: 9,
  argmin: 10,
  argmax: 11,
} as const;

export const QuantileMethod = {
  lower: 0,
  higher: 1,
  nearest: 2,
  invertedCdf: 3,
  closestObservation: 4,
  midpoint: 5,
  averagedInvertedCdf: 6,
  linear: 7,
  interpolatedInvertedCdf: 8,
  hazen: 9,
  weibull: 10,
  medianUnbiased: 11,
  normalUnbiased: 12,
} as const;

export const Status = {
  ok: 0,
  errorShape: 1,
  errorDtype: 2,
  errorIndex: 3,
  errorArgument: 4,
  errorMemory: 5,
  errorLinalg: 6,
} as const;

export const SliceKind = {
  index: 0,
  range: 1,
  ellipsis: 2,
  newAxis: 3,
} as const;

export const Field = {
  storage: 0,
  base: 1,
  offset: 2,
  dtype: 3,
  isNumber: 4,
  rank: 5,
  shape: 6,
  strides: 14,
  end: 22,
} as const;

export const Area = {
  frame: 4096,
  transfer: 32768,
} as const;

export const packSliding = (fields: { size: number; stride: number; dilation: number; before: number; after: number }): number[] =>
  [fields.size, fields.stride, fields.dilation, fields.before, fields.after];

export const packConvOptions = (fields: { stride: readonly number[]; padding: readonly number[]; dilation: readonly number[]; groups: number; activation: number }): number[] =>
  [...fields.stride, ...fields.padding, ...fields.dilation, fields.groups, fields.activation];

export const packConv1dOptions = (fields: { stride: number; padding: number; dilation: number; groups: number; activation: number }): number[] =>
  [fields.stride, fields.padding, fields.dilation, fields.groups, fields.activation];

export const packPoolOptions = (fields: { size: readonly number[]; stride: readonly number[]; padding: readonly number[] }): number[] =>
  [...fields.size, ...fields.stride, ...fields.padding];

export const packQuantized = (fields: { blocks: readonly number[]; format: number; rows: number; cols: number }): number[] =>
  [...fields.blocks, fields.format, fields.rows, fields.cols];

export const packRng = (fields: { seed: readonly number[]; position: readonly number[] }): number[] =>
  [...fields.seed, ...fields.position];

export const packReduceOptions = (fields: { axes: number; axisCount: number; ddof: number; keepDims: boolean }): number[] =>
  [fields.axes, fields.axisCount, fields.ddof, +fields.keepDims];

export const packSliceSpec = (fields: { kind: number; start: number; stop: number; step: number }): number[] =>
  [fields.kind, fields.start, fields.stop, fields.step];

export interface CoreFunctions {
  syn_all_close(a: number, b: number, rtol: number, atol: number, answer: number): number;
  syn_allocate(shape: number, rank: number, dtype: number, result: number): number;
  syn_arange(start: number, stop: number, step: number, dtype: number, result: number): number;
  syn_argsort(a: number, axis: number, out: number): number;
  syn_argsort_descending(a: number, axis: number, out: number): number;
  syn_as_strided_within(a: number, capacity: number, shape: number, strides: number, rank: number, offset: number, view: number): number;
  syn_assign(target: number, source: number): number;
  syn_bernoulli(rng: number, shape: number, rank: number, p: number, dtype: number, result: number): number;
  syn_binary(op: number, a: number, b: number, out: number): number;
  syn_bincount(a: number, length: number, out: number): number;
  syn_bottomk(a: number, k: number, axis: number, values: number, indices: number): number;
  syn_cast(a: number, dtype: number, out: number): number;
  syn_cast_saturating(a: number, dtype: number, out: number): number;
  syn_check_fits(source: number, from: number, to: number, count: number): number;
  syn_check_writable(tensor: number): number;
  syn_clamp(a: number, low: number, high: number, out: number): number;
  syn_concat(tensors: number, count: number, axis: number, out: number): number;
  syn_convert(source: number, from: number, target: number, to: number, count: number): number;
  syn_cummax(a: number, axis: number, out: number): number;
  syn_cummin(a: number, axis: number, out: number): number;
  syn_cumprod(a: number, axis: number, out: number): number;
  syn_cumsum(a: number, axis: number, out: number): number;
  syn_describe(shape: number, rank: number, dtype: number, result: number): number;
  syn_equals(a: number, b: number, answer: number): number;
  syn_expand(a: number, shape: number, rank: number, view: number): number;
  syn_eye(size: number, dtype: number, result: number): number;
  syn_flip(a: number, axes: number, count: number, view: number): number;
  syn_full(shape: number, rank: number, value: number, dtype: number, result: number): number;
  syn_gather(a: number, indices: number, axis: number, out: number): number;
  syn_host_tile_family(isFused: number): number;
  syn_imag_view(a: number, view: number): number;
  syn_index_add(a: number, indices: number, source: number, axis: number, out: number): number;
  syn_last_error(): number;
  syn_linspace(start: number, stop: number, count: number, dtype: number, result: number): number;
  syn_masked_fill(a: number, mask: number, value: number, out: number): number;
  syn_masked_select(a: number, mask: number, out: number): number;
  syn_matmul(a: number, b: number, out: number): number;
  syn_multinomial(rng: number, weights: number, count: number, result: number): number;
  syn_nonzero(a: number, out: number): number;
  syn_normal(rng: number, shape: number, rank: number, mean: number, std: number, dtype: number, result: number): number;
  syn_pad(a: number, widths: number, pairs: number, value: number, out: number): number;
  syn_permute(a: number, axes: number, count: number, view: number): number;
  syn_randn(rng: number, shape: number, rank: number, dtype: number, result: number): number;
  syn_random(rng: number, shape: number, rank: number, dtype: number, result: number): number;
  syn_randperm(rng: number, count: number, result: number): number;
  syn_real_view(a: number, view: number): number;
  syn_reduce(op: number, a: number, options: number, out: number): number;
  syn_relaxable_kernel(index: number): number;
  syn_reshape_view(a: number, shape: number, rank: number, view: number, needsCopy: number): number;
  syn_resolve_indices(a: number, indices: number, axis: number, out: number): number;
  syn_resolve_places(a: number, indices: number, axis: number, out: number): number;
  syn_scatter(a: number, indices: number, source: number, axis: number, out: number): number;
  syn_scatter_add(a: number, indices: number, source: number, axis: number, out: number): number;
  syn_set_size_limit(bytes: number): void;
  syn_shape_broadcast(a: number, aRank: number, b: number, bRank: number, result: number): number;
  syn_shape_broadcast_index(index: number, indexRank: number, shape: number, rank: number, sourceIndex: number): number;
  syn_shape_ravel(index: number, strides: number, rank: number, position: number): number;
  syn_shape_resolve(shape: number, rank: number, spec: number, specRank: number, resolved: number): number;
  syn_shape_size(shape: number, rank: number, size: number): number;
  syn_shape_strides(shape: number, rank: number, strides: number): number;
  syn_shape_unravel(position: number, shape: number, rank: number, index: number): number;
  syn_slice(a: number, specs: number, count: number, view: number): number;
  syn_sort(a: number, axis: number, out: number): number;
  syn_sort_descending(a: number, axis: number, out: number): number;
  syn_split(a: number, sizes: number, count: number, axis: number, views: number): number;
  syn_squeeze(a: number, axes: number, count: number, view: number): number;
  syn_stack(tensors: number, count: number, axis: number, out: number): number;
  syn_storage_release(storage: number): void;
  syn_take(a: number, indices: number, axis: number, out: number): number;
  syn_tile(a: number, reps: number, count: number, out: number): number;
  syn_topk(a: number, k: number, axis: number, values: number, indices: number): number;
  syn_transpose(a: number, first: number, second: number, view: number): number;
  syn_tril(a: number, k: number, out: number): number;
  syn_triu(a: number, k: number, out: number): number;
  syn_unary(op: number, a: number, out: number): number;
  syn_unfold(a: number, axis: number, size: number, step: number, view: number): number;
  syn_uniform(rng: number, shape: number, rank: number, low: number, high: number, dtype: number, result: number): number;
  syn_unsqueeze(a: number, axis: number, view: number): number;
  syn_use_tile_family(family: number): void;
  syn_wasm_areas(): number;
  syn_wasm_build_id(): number;
  syn_wasm_reserve(bytes: number, result: number): number;
  syn_where(mask: number, a: number, b: number, out: number): number;
}

export interface ThreadsFunctions {
  syn_threads_hold(isHeld: number): void;
  syn_threads_new_stack(): number;
  syn_threads_report_death(): void;
  syn_threads_report_linked(thread: number, sides: number): void;
  syn_threads_resize(count: number): void;
  syn_threads_work(worker: number, sides: number): void;
}

export interface CompileFunctions {
  syn_catch_kernel(recorder: number, room: number): void;
  syn_draft_bind(draft: number, step: number, slot: number): void;
  syn_draft_bytes(nodes: number): number;
  syn_draft_cast(draft: number, value: number, from: number, to: number): number;
  syn_draft_close(draft: number): number;
  syn_draft_constant(draft: number, element: number): number;
  syn_draft_emit(draft: number, step: number, isShared: number, bytes: number): number;
  syn_draft_latest(draft: number): number;
  syn_draft_load(draft: number, layout: number, buffer: number, bytes: number, limits: number, fill: number): number;
  syn_draft_open(draft: number, shape: number, rank: number, recorder: number): void;
  syn_draft_pack(draft: number, bytes: number): number;
  syn_draft_reduce(draft: number, value: number, source: number, op: number, options: number, totals: number, buffer: number, bytes: number): void;
  syn_draft_store(draft: number, layout: number, buffer: number, bytes: number, value: number): void;
  syn_draft_sum(draft: number, terms: number, count: number, isMean: number): number;
  syn_finished_product(a: number, b: number, bias: number, recorder: number, shape: number, rank: number, result: number): number;
  syn_run_groups(groups: number, count: number, buffers: number): number;
}

export interface FftFunctions {
  syn_fft(transform: number, a: number, n: number, axis: number, scaling: number, plan: number, out: number): number;
  syn_fft_plan(transform: number, n: number, dtype: number, result: number): number;
}

export interface GradFunctions {
  syn_activation_slope(activation: number, x: number, out: number): number;
  syn_attention_backward(gradient: number, q: number, k: number, v: number, mask: number, isCausal: number, scale: number, byQ: number, byK: number, byV: number, byMask: number): number;
  syn_chain(gradient: number, derivative: number, out: number): number;
  syn_conv2d_weight_gradient(x: number, gradient: number, window: number, options: number, out: number): number;
  syn_cross_entropy_backward(gradient: number, softmax: number, targets: number, weight: number, ignoreIndex: number, labelSmoothing: number, reduction: number, out: number): number;
  syn_max_pool2d_gradient(x: number, gradient: number, options: number, out: number): number;
  syn_norm_backward(norm: number, gradient: number, x: number, weight: number, groups: number, eps: number, byX: number, byWeight: number, byBias: number): number;
  syn_recur_backward(cell: number, memo: number, weight: number, outputGradient: number, lastGradient: number, gates: number, stateGradient: number): number;
}

export interface LinalgFunctions {
  syn_cholesky(a: number, upper: number, out: number): number;
  syn_det(a: number, out: number): number;
  syn_eig(a: number, eigenvalues: number, eigenvectors: number): number;
  syn_eigh(a: number, isUpper: number, eigenvalues: number, eigenvectors: number): number;
  syn_eigvals(a: number, out: number): number;
  syn_eigvalsh(a: number, isUpper: number, out: number): number;
  syn_inv(a: number, out: number): number;
  syn_lu(a: number, p: number, l: number, u: number): number;
  syn_qr(a: number, isComplete: number, q: number, r: number): number;
  syn_qr_triangle(a: number, r: number): number;
  syn_slogdet(a: number, sign: number, logabsdet: number): number;
  syn_solve(a: number, b: number, out: number): number;
  syn_solve_triangular(a: number, b: number, lower: number, unitDiagonal: number, out: number): number;
  syn_svd(a: number, isFull: number, u: number, s: number, vh: number): number;
  syn_svdvals(a: number, s: number): number;
}

export interface NnFunctions {
  syn_activate(activation: number, x: number, out: number): number;
  syn_attention(q: number, k: number, v: number, mask: number, isCausal: number, scale: number, out: number): number;
  syn_attention_with_weights(q: number, k: number, v: number, mask: number, scale: number, out: number, weights: number): number;
  syn_avg_pool2d(x: number, options: number, out: number): number;
  syn_batch_norm(x: number, mean: number, variance: number, weight: number, bias: number, eps: number, out: number): number;
  syn_batch_norm_training(x: number, mean: number, variance: number, weight: number, bias: number, momentum: number, eps: number, out: number, newMean: number, newVariance: number): number;
  syn_conv1d(x: number, weight: number, bias: number, options: number, out: number): number;
  syn_conv2d(x: number, weight: number, bias: number, options: number, out: number): number;
  syn_conv_transpose1d(x: number, weight: number, bias: number, options: number, outputPadding: number, out: number): number;
  syn_conv_transpose2d(x: number, weight: number, bias: number, options: number, outputPadding: number, out: number): number;
  syn_cross_entropy(logits: number, targets: number, weight: number, ignoreIndex: number, labelSmoothing: number, reduction: number, out: number): number;
  syn_dequantize(weight: number, rows: number, out: number): number;
  syn_elu(x: number, alpha: number, out: number): number;
  syn_group_norm(x: number, groups: number, weight: number, bias: number, eps: number, out: number): number;
  syn_hard_swish(x: number, out: number): number;
  syn_interpolate_backward(gradient: number, height: number, width: number, mode: number, antialias: number, alignCorners: number, out: number): number;
  syn_layer_norm(x: number, weight: number, bias: number, eps: number, out: number): number;
  syn_leaky_relu(x: number, negativeSlope: number, out: number): number;
  syn_linear(x: number, weight: number, bias: number, activation: number, out: number): number;
  syn_log_softmax(x: number, axis: number, out: number): number;
  syn_max_pool2d(x: number, options: number, out: number): number;
  syn_nn_relaxable_kernel(index: number): number;
  syn_pack_weight(weight: number, out: number): number;
  syn_packed_linear(x: number, packed: number, outputs: number, bias: number, activation: number, residual: number, out: number): number;
  syn_quantize(weight: number, format: number, result: number): number;
  syn_quantized_from_bytes(bytes: number, rows: number, cols: number, format: number, result: number): number;
  syn_quantized_linear(x: number, weight: number, bias: number, activation: number, out: number): number;
  syn_quantized_to_bytes(weight: number, out: number): number;
  syn_recur(cell: number, inputs: number, weight: number, bias: number, state: number, output: number, lastState: number, memo: number): number;
  syn_resample(x: number, height: number, width: number, mode: number, antialias: number, alignCorners: number, out: number): number;
  syn_rms_norm(x: number, weight: number, eps: number, out: number): number;
  syn_rope(x: number, offset: number, base: number, out: number): number;
  syn_softmax(x: number, axis: number, out: number): number;
  syn_softplus(x: number, beta: number, threshold: number, out: number): number;
}

export interface NumpyFunctions {
  syn_argpartition_at(a: number, kth: number, axis: number, out: number): number;
  syn_complex(re: number, im: number, out: number): number;
  syn_conjugate(a: number, out: number): number;
  syn_correlate(a: number, v: number, first: number, count: number, out: number): number;
  syn_evaluate_binary(which: number, a: number, b: number, out: number): number;
  syn_evaluate_unary(which: number, a: number, out: number): number;
  syn_factorize(a: number, most: number, labels: number, firsts: number): number;
  syn_histogram(x: number, xEdges: number, y: number, yEdges: number, weights: number, out: number): number;
  syn_histogram_edges(a: number, bins: number, range: number, out: number): number;
  syn_index_get(a: number, indices: number, axes: number, count: number, position: number, out: number): number;
  syn_index_places(a: number, indices: number, axes: number, count: number, position: number, out: number): number;
  syn_index_put(target: number, indices: number, axes: number, count: number, position: number, source: number): number;
  syn_interp(x: number, xp: number, fp: number, left: number, right: number, out: number): number;
  syn_isin(values: number, set: number, out: number): number;
  syn_nan_reduce(op: number, a: number, options: number, out: number): number;
  syn_partition_at(a: number, kth: number, axis: number, out: number): number;
  syn_quantile(a: number, q: number, method: number, skipsNaN: number, options: number, out: number): number;
  syn_searchsorted(sorted: number, values: number, isRight: number, sorter: number, out: number): number;
}

export interface OnnxFunctions {
  syn_coded_linear(x: number, codes: number, scales: number, zeros: number, bits: number, out: number): number;
  syn_integer_conv(x: number, zero: number, packed: number, slidings: number, offsets: number, scales: number, bias: number, out: number): number;
  syn_integer_linear(a: number, zero: number, packed: number, scale: number, scales: number, bias: number, out: number): number;
  syn_onnx_relaxable_kernel(index: number): number;
  syn_pack_integers(weights: number, zeros: number, packed: number): number;
  syn_quantize_dynamically(x: number, codes: number, scale: number, zero: number): number;
  syn_vocoder_conv(x: number, weight: number, bias: number, residual: number, dilation: number, slope: number, result: number, isFinite: number): number;
}
