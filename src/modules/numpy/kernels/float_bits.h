// Kernels that read or change the bits of floats, and so are exact.
#pragma once

#include "kernels/map.h"

syn_map_kernel syn_signbit_f32_kernel, syn_signbit_f64_kernel;
syn_map_kernel syn_is_inf_f32_kernel, syn_is_inf_f64_kernel;
syn_map_kernel syn_copysign_f32_kernel, syn_copysign_f64_kernel;

// Halves have their own, as a step in fp32 would round back to where it began.
syn_map_kernel syn_nextafter_f16_kernel, syn_nextafter_bf16_kernel, syn_nextafter_f32_kernel,
    syn_nextafter_f64_kernel;
