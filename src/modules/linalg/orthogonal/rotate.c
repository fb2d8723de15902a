#include "modules/linalg/orthogonal/rotate.h"

#include "base/simd.h"
#include "compute/scratch.h"

// A strip has this many vectors of each column, side by side.
enum { VECTORS = 4, STRIP_BYTES = VECTORS * 16 };

#define EACH_VECTOR SYN_UNROLL for (ptrdiff_t i = 0; i < VECTORS; i++)

SYN_INLINE v128_t times(v128_t a, v128_t b, bool is_single) {
  return is_single ? wasm_f32x4_mul(a, b) : wasm_f64x2_mul(a, b);
}

// Along a sweep, the column that two rotations share stays in registers.
SYN_INLINE void rotate_strip(const syn_rotation *next, const syn_rotation *end, v128_t *strip,
                             bool is_single) {
  while (next < end) {
    ptrdiff_t held = next->x;
    v128_t x[VECTORS];
    EACH_VECTOR x[i] = strip[held * VECTORS + i];
    do {
      const ptrdiff_t size = is_single ? 4 : 8;
      const v128_t c = syn_load_splat(&next->by, size),
                   s = syn_load_splat((const char *)&next->by + size, size);
      v128_t *done = strip + held * VECTORS;
      held = next->y;
      EACH_VECTOR {
        const v128_t y = strip[held * VECTORS + i];
        const v128_t cx = times(c, x[i], is_single), sy = times(s, y, is_single);
        done[i] = is_single ? wasm_f32x4_add(cx, sy) : wasm_f64x2_add(cx, sy);
        const v128_t cy = times(c, y, is_single), sx = times(s, x[i], is_single);
        x[i] = is_single ? wasm_f32x4_sub(cy, sx) : wasm_f64x2_sub(cy, sx);
      }
      next++;
    } while (next < end && next->x == held);
    EACH_VECTOR strip[held * VECTORS + i] = x[i];
  }
}

static void copy_words(char *to, const char *from, ptrdiff_t bytes) {
  ptrdiff_t i = 0;
  for (; i + SYN_VECTOR <= bytes; i += SYN_VECTOR)
    wasm_v128_store(to + i, wasm_v128_load(from + i));
  for (; i < bytes; i += 4) memcpy(to + i, from + i, 4);
}

static __attribute__((noinline)) void rotate_rows(const void *job, ptrdiff_t task, char *scratch) {
  const syn_rotations *rotations = job;
  const syn_matrix m = rotations->matrix;
  const ptrdiff_t bytes = syn_min(m.rows * m.width - task * STRIP_BYTES, STRIP_BYTES);
  char *first = m.data + task * STRIP_BYTES;
  v128_t *strip = (v128_t *)scratch;
  for (ptrdiff_t j = 0; j < m.cols; j++) {
    EACH_VECTOR strip[j * VECTORS + i] = wasm_i32x4_splat(0);
    copy_words(scratch + j * STRIP_BYTES, first + j * m.col_step * m.width, bytes);
  }
  const syn_rotation *end = rotations->queue + rotations->count;
  if (syn_is_single(m.dtype))
    rotate_strip(rotations->queue, end, strip, true);
  else
    rotate_strip(rotations->queue, end, strip, false);
  for (ptrdiff_t j = 0; j < m.cols; j++)
    copy_words(first + j * m.col_step * m.width, scratch + j * STRIP_BYTES, bytes);
}

syn_status syn_flush_rotations(syn_rotations *rotations) {
  const syn_matrix *m = &rotations->matrix;
  const ptrdiff_t strips = rotations->count ? syn_ceil_div(m->rows * m->width, STRIP_BYTES) : 0;
  if (m->rows <= SYN_FEW_ROTATED && m->cols <= SYN_FEW_ROTATED) {
    v128_t strip[SYN_FEW_ROTATED * VECTORS];
    for (ptrdiff_t i = 0; i < strips; i++) rotate_rows(rotations, i, (char *)strip);
  } else if (strips && rotations->status == SYN_OK) {
    rotations->status = syn_run_tasks(strips, (syn_work)strips * rotations->count * 4,
                                      (int64_t)m->cols * STRIP_BYTES, rotate_rows, rotations);
  }
  rotations->count = 0;
  return rotations->status;
}
