// One step of a recurrent cell on one row of a batch, after its product.
#pragma once

#include "base/util.h"
#include <synor/recurrent.h>

// The parts of a row of the memo, each as long as the hidden state.
enum {
  SYN_LSTM_INPUT,
  SYN_LSTM_FORGET,
  SYN_LSTM_NEW,
  SYN_LSTM_OUTPUT,
  SYN_LSTM_OLD_CELL,
  SYN_LSTM_SQUASHED_CELL,
  SYN_LSTM_MEMO
};
enum {
  SYN_GRU_RESET,
  SYN_GRU_UPDATE,
  SYN_GRU_NEW,
  SYN_GRU_HIDDEN_TERM,
  SYN_GRU_OLD_HIDDEN,
  SYN_GRU_MEMO
};

typedef struct syn_cell_counts {
  int32_t gates, states, memo;
} syn_cell_counts;

static inline syn_cell_counts syn_counts_of(syn_cell cell) {
  return cell == SYN_CELL_LSTM ? (syn_cell_counts){4, 2, SYN_LSTM_MEMO}
                               : (syn_cell_counts){3, 1, SYN_GRU_MEMO};
}

typedef struct syn_cell_run {
  ptrdiff_t size;
  const float *inputs, *products; // the two terms of the gates' sums
  float *hidden, *cell;           // both are updated; a GRU has no cell
  float *memo;
} syn_cell_run;

void syn_lstm_step(const syn_cell_run *run);
void syn_gru_step(const syn_cell_run *run);
