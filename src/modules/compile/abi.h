// What js/compile calls. A group of elementwise ops is first put together as a draft, whose values
// are numbered from 1. Its loops are then emitted, and it is packed into bytes that can be moved.
#pragma once

#include <synor/reduce.h>

// The most ops, and the most loads and stores, that one group may have.
#define SYN_GROUP_NODES 240
#define SYN_GROUP_OPERANDS 64
// The most terms of syn_draft_sum.
#define SYN_SHORT_SUM 8

struct syn_draft;

int32_t syn_draft_bytes(int32_t nodes);

// Starts a group that goes over `shape`. `recorder` becomes an `out` for elementwise ops, which
// then add themselves to the draft. Their operands are 0-d, and have a value's number as their
// offset.
void syn_draft_open(struct syn_draft *draft, const int32_t *shape, int32_t rank,
                    syn_tensor *recorder);

// The number of the recorded op's result.
int32_t syn_draft_latest(const struct syn_draft *draft);

int32_t syn_draft_constant(struct syn_draft *draft, const syn_tensor *element);

// `layout` has the group's shape, and lies `bytes` into a buffer of syn_run_groups. `limits` is
// NULL, or gives for each axis the first index that exists and the end; beyond them lies constant
// `fill`.
int32_t syn_draft_load(struct syn_draft *draft, const syn_tensor *layout, int32_t buffer,
                       int32_t bytes, const int32_t *limits, int32_t fill);

int32_t syn_draft_cast(struct syn_draft *draft, int32_t value, syn_dtype from, syn_dtype to);

// The sum or the mean of a few fp32 or fp64 values, with the bits that syn_reduce gives.
int32_t syn_draft_sum(struct syn_draft *draft, const int32_t *terms, int32_t count, bool is_mean);

// Stores come after all the loads, whatever the order of the calls.
void syn_draft_store(struct syn_draft *draft, const syn_tensor *layout, int32_t buffer,
                     int32_t bytes, int32_t value);

// Ends the group with a reduction of `value`, seen as the contiguous tensor `source`, in place of
// any stores. The axes are adjacent. The totals are contiguous, `bytes` into `buffer`.
void syn_draft_reduce(struct syn_draft *draft, int32_t value, const syn_tensor *source,
                      syn_reduce_op op, const syn_reduce_options *options, const syn_tensor *totals,
                      int32_t buffer, int32_t bytes);

// Gives the number of steps.
int32_t syn_draft_close(struct syn_draft *draft);

// Writes the module of a step's loop, unless `bytes` is NULL, and gives its length: 0 for a step
// that is one of the engine's kernels. The module puts its function at `__table_base`.
int32_t syn_draft_emit(struct syn_draft *draft, int32_t step, bool is_shared, uint8_t *bytes);

void syn_draft_bind(struct syn_draft *draft, int32_t step, int32_t slot);

// Writes the group, unless `bytes` is NULL, and gives its length. It holds no address in the heap.
int32_t syn_draft_pack(const struct syn_draft *draft, char *bytes);

// Runs packed groups that follow one another.
syn_status syn_run_groups(const char *groups, int32_t count, char *const *buffers);

// Makes `recorder` an `out` that keeps the kernel of an op on one fp32 operand, for the next
// function.
void syn_catch_kernel(syn_tensor *recorder, void *room);

// syn_matmul of fp32 matrices, then a row of bias and then the caught kernel. Either may be NULL.
syn_status syn_finished_product(const syn_tensor *a, const syn_tensor *b, const syn_tensor *bias,
                                const syn_tensor *recorder, const int32_t *shape, int32_t rank,
                                syn_tensor *result);
