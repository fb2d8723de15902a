// A matrix product that takes over the two ops after it, while each group of rows is in the cache.
#include "base/error.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "modules/compile/abi.h"
#include "ops/apply.h"

typedef struct catcher {
  syn_recorder recorder;
  syn_map_kernel *kernel;
} catcher;

static void catch_kernel(syn_recorder *recorder, const syn_map_call *call, syn_dtype result) {
  (void)result;
  ((catcher *)recorder)->kernel = call->kernel;
}

void syn_catch_kernel(syn_tensor *recorder, void *room) {
  catcher *own = room;
  own->recorder.record = catch_kernel;
  *recorder = syn_recording_to(&own->recorder);
}

syn_status syn_finished_product(const syn_tensor *a, const syn_tensor *b, const syn_tensor *bias,
                                const syn_tensor *recorder, const int32_t *shape, int32_t rank,
                                syn_tensor *result) {
  syn_begin("matmul");
  SYN_TRY(syn_new_tensor(shape, rank, SYN_FP32, result));
  const syn_status status = syn_gemm(&(syn_product){
      a, b, result, SYN_FP32, 1, 0, bias, recorder ? ((catcher *)recorder->base)->kernel : NULL});
  if (status != SYN_OK) syn_release(result);
  return status;
}
