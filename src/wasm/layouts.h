// Generated from the C headers by `npm run build`. Do not edit.
// js/engine/abi.ts lays these structs out so.
#pragma once

#include <synor/synor.h>

_Static_assert(offsetof(syn_sliding, size) == 0, "");
_Static_assert(offsetof(syn_sliding, stride) == 4, "");
_Static_assert(offsetof(syn_sliding, dilation) == 8, "");
_Static_assert(offsetof(syn_sliding, before) == 12, "");
_Static_assert(offsetof(syn_sliding, after) == 16, "");
_Static_assert(sizeof(syn_sliding) == 20, "");

_Static_assert(offsetof(syn_conv_options, stride) == 0, "");
_Static_assert(offsetof(syn_conv_options, padding) == 8, "");
_Static_assert(offsetof(syn_conv_options, dilation) == 16, "");
_Static_assert(offsetof(syn_conv_options, groups) == 24, "");
_Static_assert(offsetof(syn_conv_options, activation) == 28, "");
_Static_assert(sizeof(syn_conv_options) == 32, "");

_Static_assert(offsetof(syn_conv1d_options, stride) == 0, "");
_Static_assert(offsetof(syn_conv1d_options, padding) == 4, "");
_Static_assert(offsetof(syn_conv1d_options, dilation) == 8, "");
_Static_assert(offsetof(syn_conv1d_options, groups) == 12, "");
_Static_assert(offsetof(syn_conv1d_options, activation) == 16, "");
_Static_assert(sizeof(syn_conv1d_options) == 20, "");

_Static_assert(offsetof(syn_pool_options, size) == 0, "");
_Static_assert(offsetof(syn_pool_options, stride) == 8, "");
_Static_assert(offsetof(syn_pool_options, padding) == 16, "");
_Static_assert(sizeof(syn_pool_options) == 24, "");

_Static_assert(offsetof(syn_quantized, blocks) == 0, "");
_Static_assert(offsetof(syn_quantized, format) == 88, "");
_Static_assert(offsetof(syn_quantized, rows) == 92, "");
_Static_assert(offsetof(syn_quantized, cols) == 96, "");
_Static_assert(sizeof(syn_quantized) == 100, "");

_Static_assert(offsetof(syn_rng, seed) == 0, "");
_Static_assert(offsetof(syn_rng, position) == 8, "");
_Static_assert(sizeof(syn_rng) == 16, "");

_Static_assert(offsetof(syn_reduce_options, axes) == 0, "");
_Static_assert(offsetof(syn_reduce_options, axis_count) == 4, "");
_Static_assert(offsetof(syn_reduce_options, ddof) == 8, "");
_Static_assert(offsetof(syn_reduce_options, keep_dims) == 12, "");
_Static_assert(sizeof(syn_reduce_options) == 16, "");

_Static_assert(offsetof(syn_slice_spec, kind) == 0, "");
_Static_assert(offsetof(syn_slice_spec, start) == 4, "");
_Static_assert(offsetof(syn_slice_spec, stop) == 8, "");
_Static_assert(offsetof(syn_slice_spec, step) == 12, "");
_Static_assert(sizeof(syn_slice_spec) == 16, "");
