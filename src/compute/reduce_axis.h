// Reduces one axis: the step that every reduction is made of.
#pragma once

#include "kernels/copy.h"
#include "kernels/reduce.h"
#include <synor/tensor.h>

// As the `is_number` of a contiguous tensor: its elements are stored nowhere, and its base is a
// syn_maker that computes them, as for a fused group.
#define SYN_MADE 2
// The most elements that a maker is asked for at once.
#define SYN_LARGEST_LEAF 131072

typedef struct syn_maker {
  // Gives the elements that `wanted` would show if they followed the base. Its rows run along the
  // reduced axis. They must last until the same worker's next call.
  syn_window (*make)(const struct syn_maker *maker, syn_window wanted, ptrdiff_t rows,
                     ptrdiff_t cols, int worker);
  int32_t cost; // in 64ths of a nanosecond for each element
} syn_maker;

// `totals` is contiguous, with the shape of `a` but for size 1 on `axis`. `centers` is NULL, or
// holds one element of the reducer's input dtype for each total.
void syn_reduce_axis(const syn_reducer *reducer, const syn_tensor *a, int32_t axis,
                     const void *centers, const syn_tensor *totals);

// Whether `a` is `length` adjacent elements that one call of the line kernel can reduce. That is
// the commonest call, and the one where a plan costs more than the work.
bool syn_is_one_line(const syn_reducer *reducer, const syn_tensor *a, ptrdiff_t length);
