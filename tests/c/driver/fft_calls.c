// The Fourier transforms, whose plans must agree with their other arguments.
#include "driver/calls.h"

static syn_transform draw_transform(scene *s) {
  return (syn_transform)draw_int(s, 0, SYN_TRANSFORM_IHFFT);
}

// The longer ones are joined, split, or convolved.
static int32_t draw_transform_length(scene *s) {
  static const int32_t lengths[] = {32, 64, 67, 70, 134, 143, 272};
  return draw_below(s, 2) ? draw_int(s, 1, 16) : lengths[draw_below(s, SYN_COUNT(lengths))];
}

syn_status call_fft_plan(scene *s) {
  return syn_fft_plan(draw_transform(s), draw_transform_length(s), draw_dtype(s), s->results);
}

syn_status call_fft(scene *s) {
  const syn_transform transform = draw_transform(s);
  const syn_tensor *a = draw_tensor(s), *plan = draw_rarely(s) ? draw_tensor(s) : NULL;
  const int32_t n = draw_transform_length(s), axis = draw_int(s, -2, 1);
  const syn_scaling scaling = (syn_scaling)draw_int(s, 0, SYN_SCALING_FORWARD);
  syn_tensor own = {0};
  if (a && draw_below(s, 2)) {
    const syn_status status = syn_fft_plan(transform, n, a->dtype, &own);
    if (status != SYN_OK) return status;
    plan = &own;
  }
  const syn_status status = syn_fft(transform, a, n, axis, scaling, plan, draw_out(s));
  syn_release(&own);
  return status;
}
