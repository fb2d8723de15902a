// Goes back through the steps of a recurrent layer. The weights' gradients are products of all
// steps at once, and are left to the caller.
#include "modules/nn/ops/recurrent.h"

#include "compute/copy.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/row_loops.h"

typedef struct recur_job {
  syn_recurrence r;
  syn_tensor memo, weight, output, gates, state; // the last three are gradients
} recur_job;

#define GET(row, part) syn_get_padded((row) + (part) * size + i, size - i)
#define PUT(row, part, value) syn_put((row) + (part) * size + i, size - i, value)

// Leaves in `hidden` what reaches the last hidden state other than through the product.
static void unstep_lstm(ptrdiff_t size, const float *memo, const float *output, float *gates,
                        float *hidden, float *cell) {
  for (ptrdiff_t i = 0; i < size; i += 4) {
    const syn_f32 input = GET(memo, SYN_LSTM_INPUT), forget = GET(memo, SYN_LSTM_FORGET);
    const syn_f32 fresh = GET(memo, SYN_LSTM_NEW), shown = GET(memo, SYN_LSTM_OUTPUT);
    const syn_f32 squashed = GET(memo, SYN_LSTM_SQUASHED_CELL);
    const syn_f32 by_hidden = GET(hidden, 0) + GET(output, 0);
    const syn_f32 by_cell = GET(cell, 0) + by_hidden * shown * (1 - squashed * squashed);
    PUT(gates, 0, by_cell * fresh * input * (1 - input));
    PUT(gates, 1, by_cell * GET(memo, SYN_LSTM_OLD_CELL) * forget * (1 - forget));
    PUT(gates, 2, by_cell * input * (1 - fresh * fresh));
    PUT(gates, 3, by_hidden * squashed * shown * (1 - shown));
    PUT(cell, 0, by_cell * forget);
  }
  memset(hidden, 0, (size_t)size * sizeof *hidden);
}

static void unstep_gru(ptrdiff_t size, const float *memo, const float *output, float *gates,
                       float *hidden) {
  for (ptrdiff_t i = 0; i < size; i += 4) {
    const syn_f32 reset = GET(memo, SYN_GRU_RESET), update = GET(memo, SYN_GRU_UPDATE);
    const syn_f32 fresh = GET(memo, SYN_GRU_NEW), by_hidden = GET(hidden, 0) + GET(output, 0);
    const syn_f32 by_sum = by_hidden * (1 - update) * (1 - fresh * fresh);
    PUT(gates, 0, by_sum * GET(memo, SYN_GRU_HIDDEN_TERM) * reset * (1 - reset));
    PUT(gates, 1, by_hidden * (GET(memo, SYN_GRU_OLD_HIDDEN) - fresh) * update * (1 - update));
    PUT(gates, 2, by_sum * reset);
    PUT(gates, 3, by_sum);
    PUT(hidden, 0, by_hidden * update);
  }
}

static syn_status run_steps(const recur_job *job) {
  const syn_recurrence *r = &job->r;
  const syn_tensor hiddens = syn_matrix_of_step(&job->state, 0, r->size);
  for (int32_t step = r->steps - 1; step >= 0; step--) {
    for (ptrdiff_t row = 0; row < r->batch; row++) {
      const float *memo = syn_row_of_step(&job->memo, step, row);
      const float *output = syn_row_of_step(&job->output, step, row);
      float *gates = syn_row_of_step(&job->gates, step, row);
      float *hidden = syn_row_of_step(&job->state, 0, row);
      if (r->cell == SYN_CELL_LSTM)
        unstep_lstm(r->size, memo, output, gates, hidden, syn_row_of_step(&job->state, 1, row));
      else
        unstep_gru(r->size, memo, output, gates, hidden);
    }
    const syn_tensor sums = syn_matrix_of_step(&job->gates, step, job->weight.shape[0]);
    SYN_TRY(syn_gemm(&(syn_product){&sums, &job->weight, &hiddens, SYN_FP32, 1, 1}));
  }
  return SYN_OK;
}

static syn_status run_backward(recur_job *job, const syn_tensor *memo, const syn_tensor *weight,
                               const syn_tensor *output, const syn_tensor *last) {
  const syn_recurrence *r = &job->r;
  SYN_TRY(
      syn_check_sequence("the memo", memo, r->steps, r->batch, (int64_t)r->counts.memo * r->size));
  SYN_TRY(syn_check_sequence("the output's gradient", output, r->steps, r->batch, r->size));
  SYN_TRY(syn_dense_as(memo, SYN_FP32, &job->memo));
  SYN_TRY(syn_dense_as(weight, SYN_FP32, &job->weight));
  SYN_TRY(syn_dense_as(output, SYN_FP32, &job->output));
  SYN_TRY(syn_copy_as(last, SYN_FP32, &job->state));
  SYN_TRY(
      syn_new_tensor((const int32_t[]){r->steps, r->batch, 4 * r->size}, 3, SYN_FP32, &job->gates));
  return syn_size(output) ? run_steps(job) : SYN_OK;
}

syn_status syn_recur_backward(syn_cell cell, const syn_tensor *memo, const syn_tensor *weight,
                              const syn_tensor *output_gradient, const syn_tensor *last_gradient,
                              syn_tensor *gates, syn_tensor *state_gradient) {
  SYN_BEGIN("recur_backward", TENSOR(memo), TENSOR(weight), TENSOR(output_gradient),
            TENSOR(last_gradient), RESULT(gates), RESULT(state_gradient));
  recur_job job = {0};
  SYN_TRY(syn_open_recurrence(&job.r, cell, memo, weight, last_gradient));
  const syn_status status = run_backward(&job, memo, weight, output_gradient, last_gradient);
  if (status == SYN_OK) {
    *gates = syn_retain(&job.gates);
    *state_gradient = syn_retain(&job.state);
  }
  syn_tensor *const held[] = {&job.memo, &job.weight, &job.output, &job.gates, &job.state};
  for (size_t i = 0; i < SYN_COUNT(held); i++) syn_release(held[i]);
  return status;
}
