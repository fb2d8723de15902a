#include "modules/nn/compute/quantized_linear.h"

#include "base/memory.h"
#include "compute/partition.h"
#include "compute/scratch.h"
#include "compute/span.h"
#include "compute/temporary.h"
#include "kernels/copy.h"
#include "modules/nn/kernels/quantized.h"

enum {
  STRIP = 64,        // outputs that are activated and written together
  PASS_TOKENS = 128, // that pass each panel of weights, from the second-level cache
  PANEL_BLOCKS = 24, // of a group of rows, which stay in the first-level cache even when widened
  WIDE_TOKENS = 32,  // from here on, widening a panel once beats widening it in the kernel
  SUMS_BYTES = PASS_TOKENS * STRIP * 4,
};

typedef struct quantized_job {
  const syn_linear_call *call;
  const syn_quantized_kernels *kernels;
  const char *words;
  syn_input_block *inputs; // by fours of tokens, then by block, then by token
  ptrdiff_t blocks, block_bytes;
  syn_partition partition;
} quantized_job;

static void round_tokens(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const quantized_job *job = context;
  (void)worker;
  for (ptrdiff_t token = begin; token < end; token++) {
    const ptrdiff_t first = token & -SYN_QUANT_TOKENS;
    job->kernels->round(job->inputs + first * job->blocks + token - first,
                        syn_min(SYN_QUANT_TOKENS, job->call->tokens - first),
                        job->call->x + token * job->call->inputs, job->blocks);
  }
}

// Passes the strip's tokens by one panel, which starts at `block`. `run` has all but the inputs.
static void run_panel(const quantized_job *job, syn_part strip, ptrdiff_t block,
                      syn_quantized_run run, char *wide) {
  const syn_quantized_kernels *kernels = job->kernels;
  const char *words = run.words;
  const bool widens = kernels->widen && strip.rows >= WIDE_TOKENS;
  if (widens) kernels->widen(wide, words, run.blocks);
  for (ptrdiff_t row = 0; row < strip.rows; row += SYN_QUANT_TOKENS) {
    const ptrdiff_t tokens = syn_min(SYN_QUANT_TOKENS, strip.rows - row);
    const bool is_wide = widens && tokens == SYN_QUANT_TOKENS;
    run.inputs = job->inputs + (strip.row + row) * job->blocks + block * tokens;
    run.words = is_wide ? wide : words;
    (is_wide ? kernels->multiply_wide : kernels->multiply[tokens - 1])(&run);
    run.sums += tokens * run.sums_step;
  }
}

static void run_strip(const quantized_job *job, syn_part strip, char *scratch) {
  float *sums = (float *)scratch;
  const syn_linear_call *call = job->call;
  const ptrdiff_t width = syn_round_up(strip.cols, SYN_QUANT_GROUP);
  const syn_window tile = {(char *)sums, width * 4, 4};
  if (width != strip.cols) memset(sums, 0, (size_t)(strip.rows * tile.row_step));
  syn_copy_2d(tile, (syn_window){(char *)(call->bias + strip.col), 0, 4}, strip.rows, strip.cols,
              4);
  // Few tokens wait on memory, and whole rows of weights are one stream for the prefetcher.
  const ptrdiff_t panel = strip.rows < WIDE_TOKENS ? job->blocks : PANEL_BLOCKS;
  for (ptrdiff_t block = 0; block < job->blocks; block += panel) {
    for (ptrdiff_t col = 0; col < width; col += SYN_QUANT_GROUP) {
      const ptrdiff_t first = (strip.col + col) / SYN_QUANT_GROUP * job->blocks + block;
      const syn_quantized_run run = {syn_min(panel, job->blocks - block), width, NULL,
                                     job->words + first * job->block_bytes, sums + col};
      run_panel(job, strip, block, run, scratch + SUMS_BYTES);
    }
  }
  syn_activate_span(call->activation, sums, strip.rows * width);
  syn_copy_2d(
      syn_window_at((syn_window){(char *)call->out, call->outputs * 4, 4}, strip.row, strip.col),
      tile, strip.rows, strip.cols, 4);
}

static void run_part(const void *context, ptrdiff_t task, char *scratch) {
  const quantized_job *job = context;
  const syn_part part = syn_partition_get(&job->partition, task);
  for (ptrdiff_t row = 0; row < part.rows; row += PASS_TOKENS)
    for (ptrdiff_t col = 0; col < part.cols; col += STRIP)
      run_strip(job,
                (syn_part){0, part.row + row, syn_min(PASS_TOKENS, part.rows - row), part.col + col,
                           syn_min(STRIP, part.cols - col)},
                scratch);
}

syn_status syn_run_quantized_linear(const syn_linear_call *call, const syn_quantized *weight) {
  quantized_job job = {call, &syn_quantized_products[weight->format], syn_data(&weight->blocks)};
  job.blocks = call->inputs / SYN_QUANT_BLOCK;
  job.block_bytes = syn_block_words(weight->format) * SYN_VECTOR;
  const ptrdiff_t token_bytes = job.blocks * (ptrdiff_t)sizeof(syn_input_block);
  job.partition = (syn_partition){1, call->tokens, call->outputs, SYN_QUANT_TOKENS, 16, 1, 2};
  syn_storage *storage;
  void *inputs;
  SYN_TRY(syn_new_scratch((uint64_t)call->tokens * (uint64_t)token_bytes, &storage, &inputs));
  job.inputs = inputs;
  syn_parallel_for(call->tokens, (syn_work)call->tokens * call->inputs / 4, round_tokens, &job);
  const syn_work work = (syn_work)(call->tokens + 1) * call->outputs * call->inputs / 48;
  const syn_status status =
      syn_run_tasks(syn_partition_cut(&job.partition, syn_workers_for(work)), work,
                    SUMS_BYTES + PANEL_BLOCKS * SYN_WIDE_BLOCK_BYTES, run_part, &job);
  syn_storage_release(storage);
  return status;
}
