#pragma once

#include <synor/reduce.h>

// syn_reduce for a known op and arguments that are whole. `a` may be SYN_MADE, except for `prod`
// and for the ops that take two passes.
syn_status syn_reduce_unchecked(syn_reduce_op op, const syn_tensor *a,
                                const syn_reduce_options *options, syn_tensor *out);
