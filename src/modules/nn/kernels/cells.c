// Each step is a few passes over a row, so that the activations are the kernels that exist already.
#include "modules/nn/kernels/cells.h"

#include "kernels/copy.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/kernels/row_loops.h"

static void activate(syn_activation activation, float *values, ptrdiff_t count) {
  syn_map_kernel *kernel = syn_activation_kernel(activation);
  const ptrdiff_t whole = count & -SYN_BLOCK;
  if (whole)
    kernel(&(syn_map_run){whole / SYN_BLOCK, (char *)values, {(char *)values}, {4 * SYN_BLOCK}});
  if (whole == count) return;
  float last[SYN_BLOCK] = {0};
  syn_copy_bytes(last, values + whole, (count - whole) * 4);
  kernel(&(syn_map_run){1, (char *)last, {(char *)last}});
  syn_copy_bytes(values + whole, last, (count - whole) * 4);
}

#define AT(row) syn_get_padded((row) + i, count - i)
// Sets `count` elements of `row` to an expression of the same elements of others.
#define SET(row, ...)                                                                              \
  for (ptrdiff_t i = 0; i < count; i += 4) syn_put((row) + i, count - i, __VA_ARGS__)

__attribute__((noinline)) static void add(float *sums, const float *a, const float *b,
                                          ptrdiff_t count) {
  SET(sums, AT(a) + AT(b));
}

void syn_lstm_step(const syn_cell_run *run) {
  const ptrdiff_t count = run->size;
  float *memo = run->memo, *cell = run->cell, *hidden = run->hidden;
  float *input = memo + SYN_LSTM_INPUT * count, *forget = memo + SYN_LSTM_FORGET * count;
  float *fresh = memo + SYN_LSTM_NEW * count, *output = memo + SYN_LSTM_OUTPUT * count;
  float *squashed = memo + SYN_LSTM_SQUASHED_CELL * count;
  add(memo, run->inputs, run->products, 4 * count);
  activate(SYN_ACTIVATION_SIGMOID, input, 2 * count);
  activate(SYN_ACTIVATION_TANH, fresh, count);
  activate(SYN_ACTIVATION_SIGMOID, output, count);
  syn_copy_bytes(memo + SYN_LSTM_OLD_CELL * count, cell, 4 * count);
  SET(cell, AT(forget) * AT(cell) + AT(input) * AT(fresh));
  syn_copy_bytes(squashed, cell, 4 * count);
  activate(SYN_ACTIVATION_TANH, squashed, count);
  SET(hidden, AT(output) * AT(squashed));
}

void syn_gru_step(const syn_cell_run *run) {
  const ptrdiff_t count = run->size;
  float *memo = run->memo, *hidden = run->hidden;
  float *reset = memo + SYN_GRU_RESET * count, *update = memo + SYN_GRU_UPDATE * count;
  float *fresh = memo + SYN_GRU_NEW * count;
  const float *input_term = run->inputs + 2 * count, *hidden_term = run->products + 2 * count;
  add(memo, run->inputs, run->products, 2 * count);
  activate(SYN_ACTIVATION_SIGMOID, reset, 2 * count);
  SET(fresh, AT(input_term) + AT(reset) * AT(hidden_term));
  activate(SYN_ACTIVATION_TANH, fresh, count);
  syn_copy_bytes(memo + SYN_GRU_HIDDEN_TERM * count, hidden_term, 4 * count);
  syn_copy_bytes(memo + SYN_GRU_OLD_HIDDEN * count, hidden, 4 * count);
  SET(hidden, AT(fresh) + AT(update) * (AT(hidden) - AT(fresh)));
}
