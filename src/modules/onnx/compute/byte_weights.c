#include "modules/onnx/compute/byte_weights.h"

#include "base/error.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "kernels/copy.h"

enum {
  // 255 times a pair of codes, and 128 times a lane's codes over a span, must fit 16 bits.
  PAIR_LIMIT = 127,
  SPAN_LIMIT = 255,
  LONGEST_SPAN = 4 * SYN_BYTE_CHUNK,
  WEIGHTS_PER_OUTLIER = 128, // at the least, for the shortest span to pay
  PLACES = 1 << 20,
  STRIP = 16, // columns that are turned together
};

static int64_t chunk_count(const syn_byte_weights *weights) {
  return (int64_t)weights->taps * syn_ceil_div(weights->depth, SYN_BYTE_CHUNK);
}

// Past INT32_MAX for any sizes that cannot be packed.
static int64_t packed_bytes(const syn_byte_weights *weights) {
  if ((weights->taps | weights->depth | weights->cols) < 0) return INT64_MAX;
  const int64_t panels = syn_ceil_div(weights->cols, SYN_BYTE_COLS), chunks = chunk_count(weights);
  if (weights->depth > INT32_MAX - SYN_BYTE_CHUNK || chunks > INT32_MAX / SYN_BYTE_CHUNK)
    return INT64_MAX;
  const int64_t codes = panels * chunks * SYN_BYTE_CHUNK * SYN_BYTE_COLS;
  return (int64_t)sizeof *weights + codes + panels * (int64_t)sizeof(syn_byte_panel) +
         codes / WEIGHTS_PER_OUTLIER * (int64_t)sizeof(syn_outlier);
}

typedef struct packing {
  const syn_tensor *source, *zeros;
  syn_byte_weights *weights;
} packing;

// Lays out a strip as int8, padded with its zero points.
static void lay_out(const void *context, ptrdiff_t strip, char *columns) {
  const packing *job = context;
  const syn_byte_weights *weights = job->weights;
  const int32_t *strides = job->source->strides;
  const ptrdiff_t first = strip * STRIP, cols = syn_min(STRIP, weights->cols - first);
  const ptrdiff_t padded = syn_padded_depth(weights);
  const int flip = job->source->dtype == SYN_UINT8 ? -128 : 0;
  syn_byte_panel *facts = syn_byte_panels(weights) + first / SYN_BYTE_COLS;
  for (ptrdiff_t tap = 0; tap < weights->taps; tap++) {
    const syn_window source = {(char *)syn_data(job->source) + tap * strides[0], strides[1],
                               strides[2]};
    syn_copy_2d((syn_window){columns, 1, padded}, syn_window_at(source, 0, first), weights->depth,
                cols, 1);
    for (ptrdiff_t col = 0; col < syn_round_up(cols, SYN_BYTE_COLS); col++) {
      const int8_t *zeros = syn_data(job->zeros);
      const int zero = col < cols ? zeros[(first + col) * job->zeros->strides[0]] : flip;
      char *column = columns + col * padded;
      for (ptrdiff_t k = col < cols ? weights->depth : 0; k < padded; k++) column[k] = (char)zero;
      for (ptrdiff_t k = 0; flip && k < padded; k += SYN_VECTOR)
        wasm_v128_store(column + k, wasm_v128_load(column + k) ^ wasm_i8x16_splat(-128));
      int16_t *twice = facts[col / SYN_BYTE_COLS].zeros + 2 * (col % SYN_BYTE_COLS);
      twice[0] = twice[1] = (int16_t)(zero ^ flip);
    }
    for (ptrdiff_t col = 0; col < cols; col += SYN_BYTE_COLS) {
      char *codes = syn_byte_codes(weights, (first + col) / SYN_BYTE_COLS);
      syn_copy_2d((syn_window){codes + tap * padded * SYN_BYTE_COLS, SYN_BYTE_STEP, 4},
                  (syn_window){columns + col * padded, 4, padded}, padded / 4, SYN_BYTE_COLS, 4);
    }
  }
}

// A bit for each of the 8 lanes of 16 bits at `codes` that passes a limit in `steps` steps.
SYN_INLINE uint32_t find_overflows(const int8_t *codes, ptrdiff_t steps, v128_t zeros) {
  v128_t total = wasm_i32x4_splat(0), most = total;
  for (ptrdiff_t step = 0; step < steps; step++) {
    const v128_t both = wasm_v128_load(codes + step * SYN_BYTE_STEP);
    const v128_t even = wasm_i16x8_sub(wasm_i16x8_shr(wasm_i16x8_shl(both, 8), 8), zeros);
    const v128_t odd = wasm_i16x8_sub(wasm_i16x8_shr(both, 8), zeros);
    const v128_t pair = wasm_i16x8_add(wasm_i16x8_abs(even), wasm_i16x8_abs(odd));
    total = wasm_i16x8_add(total, pair);
    most = wasm_i16x8_max(most, pair);
  }
  return wasm_i16x8_bitmask(wasm_i16x8_gt(most, wasm_i16x8_splat(PAIR_LIMIT)) |
                            wasm_i16x8_gt(total, wasm_i16x8_splat(SPAN_LIMIT)));
}

// The codes of one lane to take out, largest first, so that the rest are within the limits. Bit i
// stands for byte i % 2 of step i / 2.
static uint32_t choose_outliers(const int8_t *lane, ptrdiff_t steps, int zero) {
  ptrdiff_t sizes[LONGEST_SPAN / 2];
  for (ptrdiff_t i = 0; i < 2 * steps; i++)
    sizes[i] = syn_abs(lane[i / 2 * SYN_BYTE_STEP + i % 2] - zero);
  for (uint32_t chosen = 0;;) {
    ptrdiff_t total = 0, largest = 0, most = 0;
    bool has_large_pair = false;
    for (ptrdiff_t i = 0; i < 2 * steps; i++) {
      total += sizes[i];
      has_large_pair |= sizes[i] + sizes[i ^ 1] > PAIR_LIMIT;
      if (sizes[i] > most) most = sizes[largest = i];
    }
    if (total <= SPAN_LIMIT && !has_large_pair) return chosen;
    chosen |= 1u << largest;
    sizes[largest] = 0;
  }
}

// Counts a panel's outliers. Given room for them, it also moves them there.
static ptrdiff_t sift(const syn_byte_weights *weights, ptrdiff_t panel, syn_outlier *room) {
  const int16_t *zeros = syn_byte_panels(weights)[panel].zeros;
  const ptrdiff_t padded = syn_padded_depth(weights);
  int8_t *first = (int8_t *)syn_byte_codes(weights, panel);
  ptrdiff_t count = 0;
  for (ptrdiff_t place = 0, steps; place < weights->taps * padded; place += 4 * steps) {
    int8_t *codes = first + place * SYN_BYTE_COLS;
    steps = syn_min(weights->span, padded - place % padded) / 4;
    for (ptrdiff_t half = 0; half < 16; half += 8) {
      uint32_t lanes = find_overflows(codes + 2 * half, steps, wasm_v128_load(zeros + half));
      for (; lanes; lanes &= lanes - 1) {
        const ptrdiff_t lane = half + __builtin_ctz(lanes);
        uint32_t chosen = choose_outliers(codes + 2 * lane, steps, zeros[lane]);
        for (; chosen; chosen &= chosen - 1, count++) {
          if (!room) continue;
          const ptrdiff_t i = __builtin_ctz(chosen), k = place + i / 2 * 4 + lane % 2 * 2 + i % 2;
          int8_t *code = codes + 2 * lane + i / 2 * SYN_BYTE_STEP + i % 2;
          const ptrdiff_t rest = (ptrdiff_t)(*code - zeros[lane]) * 128 + k % 16 * 8 + lane / 2;
          room[count] = (syn_outlier){(uint16_t)(k / SYN_BYTE_CHUNK), (int16_t)rest};
          *code = (int8_t)zeros[lane];
        }
      }
    }
  }
  return count;
}

// A longer span saves less, so it may cost fewer outliers. Panels that run well ahead of their
// share end the count early.
static bool suits_span(const syn_byte_weights *weights, ptrdiff_t panels) {
  const ptrdiff_t cost = weights->span > SYN_BYTE_CHUNK ? 6 * weights->span / SYN_BYTE_CHUNK : 1;
  const ptrdiff_t places = weights->taps * syn_padded_depth(weights);
  const ptrdiff_t share = places * SYN_BYTE_COLS / WEIGHTS_PER_OUTLIER;
  int64_t count = 0;
  for (ptrdiff_t panel = 0; panel < panels; panel++) {
    count += (int64_t)sift(weights, panel, NULL) * cost;
    if (count > (int64_t)share * syn_min(panels, 2 * panel + 4)) return false;
  }
  return places <= PLACES;
}

// Sums the columns. With a span, it also takes the zero points off the codes.
static void settle(const syn_byte_weights *weights, ptrdiff_t panel) {
  syn_byte_panel *facts = syn_byte_panels(weights) + panel;
  char *end = syn_byte_codes(weights, panel + 1);
  for (ptrdiff_t half = 0; half < 2; half++) {
    const v128_t zeros = wasm_v128_load(facts->zeros + 8 * half), none = wasm_i32x4_splat(0);
    const v128_t narrow = wasm_i8x16_narrow_i16x8(zeros, zeros);
    const v128_t taken = weights->span ? syn_zip_low(narrow, narrow, 1) : none;
    const v128_t pairs = wasm_i16x8_add(zeros, zeros);
    v128_t totals = none;
    for (char *step = syn_byte_codes(weights, panel); step != end; step += SYN_BYTE_STEP) {
      const v128_t codes = wasm_v128_load(step + half * SYN_VECTOR);
      const v128_t sums = wasm_i16x8_sub(wasm_i16x8_extadd_pairwise_i8x16(codes), pairs);
      totals = wasm_i32x4_add(totals, wasm_i32x4_extadd_pairwise_i16x8(sums));
      wasm_v128_store(step + half * SYN_VECTOR, wasm_i8x16_sub(codes, taken));
    }
    wasm_v128_store(facts->totals + 4 * half, totals);
    if (weights->span) wasm_v128_store(facts->zeros + 8 * half, none);
  }
}

static void separate_outliers(syn_byte_weights *weights) {
  const ptrdiff_t panels = syn_ceil_div(weights->cols, SYN_BYTE_COLS);
  for (weights->span = LONGEST_SPAN; weights->span && !suits_span(weights, panels);)
    weights->span = weights->span > SYN_BYTE_CHUNK ? weights->span / 2 : 0;
  int32_t count = 0;
  for (ptrdiff_t panel = 0; panel < panels; panel++) {
    syn_byte_panel *facts = syn_byte_panels(weights) + panel;
    facts->first_outlier = count;
    if (weights->span)
      facts->outliers = (int32_t)sift(weights, panel, syn_outliers(weights) + count);
    count += facts->outliers;
    settle(weights, panel);
    weights->has_zeros |=
        wasm_v128_any_true(wasm_v128_load(facts->zeros) | wasm_v128_load(facts->zeros + 8));
  }
}

syn_status syn_pack_byte_weights(const syn_tensor *weights, const syn_tensor *zeros,
                                 syn_tensor *packed) {
  const syn_byte_weights sizes = {weights->shape[0], weights->shape[1], weights->shape[2]};
  const int64_t bytes = packed_bytes(&sizes);
  if (bytes > INT32_MAX)
    return SYN_FAIL(SHAPE, "weights %T are too large to pack; split them", weights);
  SYN_TRY(syn_new_tensor((const int32_t[]){(int32_t)bytes}, 1, SYN_UINT8, packed));
  const packing job = {weights, zeros, packed->base};
  *job.weights = sizes;
  char *facts = (char *)syn_byte_panels(job.weights);
  memset(facts, 0, (size_t)((char *)packed->base + bytes - facts));
  const syn_status status =
      syn_run_tasks(syn_size(weights) ? syn_ceil_div(sizes.cols, STRIP) : 0, bytes / 4,
                    (int64_t)STRIP * syn_padded_depth(&sizes), lay_out, &job);
  if (status == SYN_OK)
    separate_outliers(job.weights);
  else
    syn_release(packed);
  return status;
}

static bool has_known_span(const syn_byte_weights *weights) {
  const int32_t span = weights->span;
  return !span || span == SYN_BYTE_CHUNK || span == LONGEST_SPAN / 2 || span == LONGEST_SPAN;
}

static bool has_outliers_in_bounds(const syn_byte_weights *weights, ptrdiff_t bytes) {
  const syn_outlier *outliers = syn_outliers(weights);
  const ptrdiff_t room = (const syn_outlier *)((const char *)weights + bytes) - outliers;
  const syn_byte_panel *facts = syn_byte_panels(weights);
  ptrdiff_t count = 0;
  for (; (const void *)facts != outliers; count += facts++->outliers)
    if (facts->first_outlier != count || facts->outliers < 0 || facts->outliers > room - count)
      return false;
  const int64_t chunks = chunk_count(weights);
  for (ptrdiff_t i = 0; i < count; i++)
    if (outliers[i].chunk >= chunks) return false;
  return true;
}

syn_status syn_open_byte_weights(const syn_tensor *packed, const syn_byte_weights **weights) {
  const void *start = syn_data(packed);
  const int32_t bytes = packed->shape[0];
  if (packed->dtype != SYN_UINT8 || packed->rank != 1 || packed->strides[0] != 1 ||
      bytes < (int32_t)sizeof **weights || (uintptr_t)start % SYN_VECTOR)
    return SYN_FAIL(ARGUMENT, "the weights must be what syn_pack_integers gave, not %t %T",
                    packed->dtype, packed);
  *weights = start;
  if (bytes == packed_bytes(start) && has_known_span(start) && has_outliers_in_bounds(start, bytes))
    return SYN_OK;
  return SYN_FAIL(ARGUMENT, "the packed weights %T are damaged; call syn_pack_integers again",
                  packed);
}
