#include "modules/fft/compute/plan.h"

#include "base/error.h"
#include "base/memory.h"

// Shorter rows are not worth splitting, and longer ones outgrow the cache unless they are square.
enum { LEAST_SPLIT = 32, MOST_JOINED_BYTES = 512 << 10, MOST_LENGTH = 1 << 28 };

// A shorter odd count of real numbers gains too little from being a matrix.
enum { LEAST_REAL_MATRIX = 100 };

// 0 if there is none that a pass could take.
static ptrdiff_t least_factor(ptrdiff_t length) {
  if (length % 2 == 0) return 2;
  for (ptrdiff_t factor = 3; factor <= SYN_FFT_MAX_RADIX; factor += 2)
    if (length % factor == 0) return factor;
  return 0;
}

ptrdiff_t syn_fft_radix(ptrdiff_t length) {
  const int twos = __builtin_ctz((unsigned)length);
  if (twos < 2) return least_factor(length);
  return twos % 3 ? 4 : 8;
}

static bool is_odd_prime(ptrdiff_t length) {
  for (ptrdiff_t factor = 3; factor * factor <= length; factor += 2)
    if (length % factor == 0) return false;
  return true;
}

static ptrdiff_t odd_part(ptrdiff_t length) { return length >> __builtin_ctz((unsigned)length); }

static bool is_smooth(ptrdiff_t length) {
  for (ptrdiff_t rest = odd_part(length), factor; rest > 1; rest /= factor) {
    factor = least_factor(rest);
    if (!factor) return false;
  }
  return true;
}

// The least multiple of 16 from `least` on whose other factors are 2, 3 and 5.
static ptrdiff_t padded_length(int64_t least) {
  int64_t best = INT64_MAX;
  for (int64_t fives = 16; fives < 2 * least; fives *= 5)
    for (int64_t threes = fives; threes < 2 * least; threes *= 3) {
      int64_t length = threes;
      while (length < least) length *= 2;
      if (length < best) best = length;
    }
  return (ptrdiff_t)best;
}

// A divisor near the root: each factor goes to the side that is smaller so far.
static ptrdiff_t shorter_side(ptrdiff_t length) {
  ptrdiff_t factors[32], count = 0, sides[2] = {1, 1};
  for (; length > 1; length /= factors[count++]) factors[count] = least_factor(length);
  while (count--) sides[sides[1] < sides[0]] *= factors[count];
  return syn_min(sides[0], sides[1]);
}

static ptrdiff_t place(int64_t *end, int64_t bytes) {
  const int64_t start = *end;
  *end += (bytes + SYN_ALIGNMENT - 1) & -SYN_ALIGNMENT;
  return (ptrdiff_t)start;
}

// The passes have fewer twiddles than the length, and no more roots than its odd part.
static void place_stage(syn_fft_stage *stage, int64_t *end, int64_t width) {
  stage->twiddles = place(end, (stage->length + odd_part(stage->length)) * width);
}

static syn_status too_long(syn_fft_key key) {
  return SYN_FAIL(SHAPE, "the length %d is too long for one transform; work on it in parts", key.n);
}

syn_status syn_fft_lay_out(syn_fft_key key, syn_fft_layout *plan) {
  const syn_fft_kernels *kernels = key.is_double ? &syn_fft_kernels_f64 : &syn_fft_kernels_f32;
  const ptrdiff_t lanes = kernels->lanes;
  const int64_t width = kernels->width;
  if (key.n > MOST_LENGTH) return too_long(key);
  const bool is_folded = key.is_real && key.n % 2 == 0;
  const ptrdiff_t length = is_folded ? key.n / 2 : key.n;
  const bool is_odd = key.is_real && !is_folded, convolves = !is_smooth(length);
  const bool is_rader = is_odd && convolves && is_odd_prime(length);
  const ptrdiff_t terms = is_odd ? length / 2 + 1 : length;
  const ptrdiff_t whole =
      convolves ? padded_length(is_rader ? length - 2 : (int64_t)length + terms - 1) : length;
  const bool is_split = whole >= LEAST_SPLIT;
  const bool is_joined =
      is_split && !(whole & (4 * lanes - 1)) && whole * width <= MOST_JOINED_BYTES;
  const ptrdiff_t second = is_joined ? lanes : is_split ? shorter_side(whole) : 1;
  *plan = (syn_fft_layout){key,     kernels,          NULL,     is_folded, length,
                           {whole}, {whole / second}, {second}, is_joined};
  plan->terms = terms;
  if (is_odd && !convolves && length >= LEAST_REAL_MATRIX)
    plan->kept = syn_round_up(plan->first.length / 2 + 1, lanes);
  int64_t end = SYN_ALIGNMENT;
  if (whole <= SYN_FFT_MAX_WHOLE && !plan->kept) place_stage(&plan->whole, &end, width);
  if (second > 1) {
    place_stage(&plan->first, &end, width);
    place_stage(&plan->second, &end, width);
    plan->between =
        place(&end, plan->kept ? syn_fft_kept_bytes(plan)
                               : plan->first.length * width * syn_round_up(second, lanes));
  }
  if (is_folded) plan->fold = place(&end, (length / 2 + lanes) * width);
  if (is_rader) plan->powers = place(&end, length / 2 * (int64_t)sizeof(uint32_t));
  if (convolves && !is_rader) plan->chirp = place(&end, length * width);
  if (convolves) plan->filter = place(&end, whole * width);
  if (end > SYN_MAX_SIZE) return too_long(key);
  plan->words = (int32_t)(end / 4);
  return SYN_OK;
}
