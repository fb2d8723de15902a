#include "driver/draw.h"

#include <math.h>
#include <string.h>

int draw_below(scene *s, int limit) {
  return s->bytes.next < s->bytes.end ? *s->bytes.next++ % limit : 0;
}

bool draw_rarely(scene *s) { return draw_below(s, 32) == 31; }

int32_t draw_int(scene *s, int32_t low, int32_t high) {
  static const int32_t wild[] = {-1,    -9,      9,         64,        300,          4099,
                                 65536, 1 << 30, INT32_MAX, INT32_MIN, INT32_MIN + 1};
  if (draw_rarely(s)) return wild[draw_below(s, SYN_COUNT(wild))];
  return low + draw_below(s, high - low + 1);
}

int32_t draw_size(scene *s) { return draw_below(s, 4) < 3 ? s->usual_size : draw_int(s, -1, 3); }

double draw_real(scene *s) {
  static const double wild[] = {NAN, INFINITY, -INFINITY, -0.0, 1e300, -1e19, 0x1p63, 5e-324, 3e9};
  if (draw_below(s, 8) == 7) return wild[draw_below(s, SYN_COUNT(wild))];
  return (draw_below(s, 16) - 4) / 2.0;
}

syn_dtype draw_dtype(scene *s) { return (syn_dtype)draw_int(s, 0, SYN_DTYPE_COUNT - 1); }

list draw_list(scene *s, int32_t count, int32_t low, int32_t high) {
  list result = {.count = draw_rarely(s) ? draw_below(s, LONGEST_LIST + 2) - 1 : count};
  for (int32_t i = 0; i < result.count; i++) result.items[i] = draw_int(s, low, high);
  return result;
}

list draw_shape(scene *s) {
  static const int32_t ranks[] = {2, 1, 2, 3, 2, 1, 0, 4};
  list shape = {.count = ranks[draw_below(s, SYN_COUNT(ranks))]};
  if (draw_rarely(s)) shape.count = draw_below(s, LONGEST_LIST + 2) - 1;
  for (int32_t i = 0; i < shape.count; i++) shape.items[i] = draw_size(s);
  return shape;
}

list draw_order(scene *s, int32_t rank) {
  list order = {.count = rank};
  for (int32_t i = 0; i < rank; i++) {
    const int32_t place = i - draw_below(s, i + 1);
    order.items[i] = order.items[place];
    order.items[place] = draw_int(s, i, i);
  }
  return order;
}

syn_tensor *draw_tensor(scene *s) {
  const int choice = draw_below(s, 256);
  return choice == 255 ? NULL : &s->slots[choice % SLOTS];
}

const syn_tensor *draw_number(scene *s, number *space) {
  static const syn_dtype dtypes[] = {SYN_FP64,  SYN_INT64,  SYN_UINT64,    SYN_FP64,
                                     SYN_INT64, SYN_UINT64, SYN_COMPLEX128};
  const syn_dtype dtype = draw_rarely(s) ? draw_dtype(s) : dtypes[draw_below(s, SYN_COUNT(dtypes))];
  if (dtype == SYN_FP64 || dtype == SYN_COMPLEX128)
    memcpy(space->bits, (double[]){draw_real(s), 1.5}, sizeof space->bits);
  else
    space->bits[0] = (uint64_t)(int64_t)draw_int(s, 0, 7) << (draw_rarely(s) ? 32 : 0);
  space->tensor = syn_number(space->bits, dtype);
  return draw_rarely(s) ? draw_tensor(s) : &space->tensor;
}

const syn_tensor *draw_operand(scene *s, number *space) {
  return draw_below(s, 4) < 3 ? draw_tensor(s) : draw_number(s, space);
}

syn_tensor *draw_out(scene *s) { return draw_below(s, 4) < 3 ? s->results : draw_tensor(s); }
