#include "modules/nn/ops/recurrent.h"

#include "compute/copy.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "kernels/copy.h"
#include "layout/strides.h"
#include "modules/nn/ops/layer.h"
#include "parallel/parallel.h"

typedef struct recur_job {
  syn_recurrence r;
  syn_tensor *inputs, *products, *state, *output, *memo;
  bool keeps_memo; // or else each step writes over the last one's
  int32_t step;
} recur_job;

static void step_rows(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const recur_job *job = context;
  const bool is_lstm = job->r.cell == SYN_CELL_LSTM;
  (void)worker;
  for (ptrdiff_t row = begin; row < end; row++) {
    const syn_cell_run run = {job->r.size,
                              syn_row_of_step(job->inputs, job->step, row),
                              syn_row_of_step(job->products, 0, row),
                              syn_row_of_step(job->state, 0, row),
                              is_lstm ? syn_row_of_step(job->state, 1, row) : NULL,
                              syn_row_of_step(job->memo, job->keeps_memo ? job->step : 0, row)};
    (is_lstm ? syn_lstm_step : syn_gru_step)(&run);
    syn_copy_bytes(syn_row_of_step(job->output, job->step, row), run.hidden, 4 * run.size);
  }
}

static syn_status run_steps(recur_job *job, const syn_tensor *weight, const float *bias) {
  const int32_t width = weight->shape[0];
  const syn_tensor hidden = syn_matrix_of_step(job->state, 0, job->r.size);
  const syn_tensor products = syn_matrix_of_step(job->products, 0, width);
  const syn_tensor row = {.base = (void *)bias,
                          .dtype = SYN_FP32,
                          .rank = 2,
                          .shape = {1, width},
                          .strides = {width, 1}};
  syn_tensor turned = *weight;
  syn_swap_axes(&turned, 0, 1);
  for (job->step = 0; job->step < job->r.steps; job->step++) {
    SYN_TRY(syn_gemm(&(syn_product){&hidden, &turned, &products, SYN_FP32, 1, 0, &row}));
    syn_parallel_for(job->r.batch, (syn_work)job->r.batch * width, step_rows, job);
  }
  return SYN_OK;
}

static syn_status new_sequence(const recur_job *job, int32_t steps, int32_t parts,
                               syn_tensor *made) {
  return syn_new_tensor((const int32_t[]){steps, job->r.batch, parts * job->r.size}, 3, SYN_FP32,
                        made);
}

static syn_status recur(syn_layer *layer, recur_job *job, const syn_tensor *inputs,
                        const syn_tensor *weight, const syn_tensor *bias, const syn_tensor *state) {
  const syn_recurrence *r = &job->r;
  const float *shifts;
  SYN_TRY(syn_check_layer_dtype("the weight", weight));
  SYN_TRY(syn_check_layer_dtype("the state", state));
  SYN_TRY(syn_check_sequence("the input times its weight", inputs, r->steps, r->batch,
                             weight->shape[0]));
  SYN_TRY(syn_vector_of(layer, "the hidden state's bias", bias, weight->shape[0], 0, &shifts));
  // Every step reads the weight, so any other layout is worth one copy.
  syn_tensor *dense = syn_keep(layer);
  SYN_TRY(syn_dense_as(weight, syn_is_half(weight->dtype) ? weight->dtype : SYN_FP32, dense));
  SYN_TRY(syn_dense_as(inputs, SYN_FP32, job->inputs = syn_keep(layer)));
  SYN_TRY(syn_copy_as(state, SYN_FP32, job->state = syn_keep(layer)));
  SYN_TRY(new_sequence(job, 1, r->counts.gates, job->products = syn_keep(layer)));
  SYN_TRY(new_sequence(job, r->steps, 1, job->output = syn_keep(layer)));
  SYN_TRY(new_sequence(job, job->keeps_memo ? r->steps : 1, r->counts.memo,
                       job->memo = syn_keep(layer)));
  return syn_size(job->output) ? run_steps(job, dense, shifts) : SYN_OK;
}

syn_status syn_recur(syn_cell cell, const syn_tensor *inputs, const syn_tensor *weight,
                     const syn_tensor *bias, const syn_tensor *state, syn_tensor *output,
                     syn_tensor *last_state, syn_tensor *memo) {
  SYN_BEGIN("recur", TENSOR(inputs), TENSOR(weight), OPTIONAL_TENSOR(bias), TENSOR(state),
            RESULT(output), RESULT(last_state));
  recur_job job = {.keeps_memo = memo != NULL};
  syn_layer layer;
  SYN_TRY(syn_open_recurrence(&job.r, cell, inputs, weight, state));
  SYN_TRY(syn_open_layer(&layer, inputs));
  const syn_status status = recur(&layer, &job, inputs, weight, bias, state);
  if (status == SYN_OK) {
    *output = syn_retain(job.output);
    *last_state = syn_retain(job.state);
    if (memo) *memo = syn_retain(job.memo);
  }
  while (layer.count) syn_release(&layer.kept[--layer.count]);
  return status;
}
