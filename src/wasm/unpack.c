// Unpacks the binaries that browsers get as text. It is a module of its own, with no C library, as
// cold JavaScript takes several times as long. scripts/lib/packed-text.mjs describes the format.
#include <stdint.h>

enum { TABLES = 17, SYMBOLS = 320, LONGEST_CODE = 11, SHORTEST_COPY = 2 };

typedef struct reader {
  const uint8_t *next;
  uint64_t bits;
  uint32_t count;
} reader;

// For each run of LONGEST_CODE bits: the symbol that it starts with, times 16, plus its length.
static uint16_t tables[TABLES][1 << LONGEST_CODE];
static uint8_t table_after[256], digit_of[128];

__attribute__((always_inline)) static inline uint32_t peek(reader *from, uint32_t count) {
  for (; from->count < count; from->count += 24, from->next += 4) {
    const uint8_t *digits = from->next;
    const uint32_t more = (uint32_t)(digit_of[digits[0]] | digit_of[digits[1]] << 6 |
                                     digit_of[digits[2]] << 12 | digit_of[digits[3]] << 18);
    from->bits |= (uint64_t)more << from->count;
  }
  return (uint32_t)from->bits & ((1U << count) - 1);
}

__attribute__((always_inline)) static inline uint32_t take(reader *from, uint32_t count) {
  const uint32_t value = peek(from, count);
  from->bits >>= count;
  from->count -= count;
  return value;
}

__attribute__((always_inline)) static inline uint32_t take_symbol(reader *from, uint32_t table) {
  const uint32_t entry = tables[table][peek(from, LONGEST_CODE)];
  from->bits >>= entry & 15;
  from->count -= entry & 15;
  return entry >> 4;
}

__attribute__((always_inline)) static inline uint32_t take_number(reader *from, uint32_t bucket) {
  if (bucket < 8) return bucket;
  const uint32_t shift = bucket / 4 - 1;
  return (4 + bucket % 4) << shift | take(from, shift);
}

// Codes are canonical: shorter ones come first, and their first bit is their highest.
static void fill_table(uint16_t *table, const uint8_t *lengths) {
  uint32_t code = 0;
  for (uint32_t length = 1; length <= LONGEST_CODE; length++, code *= 2) {
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
      if (lengths[symbol] != length) continue;
      uint32_t at = 0;
      for (uint32_t bit = 0; bit < length; bit++) at = at * 2 + (code >> bit & 1);
      for (code++; at < 1 << LONGEST_CODE; at += 1U << length)
        table[at] = (uint16_t)(symbol << 4 | length);
    }
  }
}

// `text` starts with its 64 digits, and `out` has a byte before it that is zero.
__attribute__((export_name("unpack"))) void syn_unpack(const uint8_t *text, uint8_t *out,
                                                       const uint8_t *end) {
  for (uint8_t digit = 0; digit < 64; digit++) digit_of[text[digit]] = digit;
  reader from = {text + 64};
  const uint32_t context_bits = take(&from, 3), for_distances = 1U << context_bits;
  for (int byte = 0; byte < 256; byte++) table_after[byte] = (uint8_t)take(&from, context_bits);
  for (uint32_t table = 0; table <= for_distances; table++) {
    uint8_t lengths[SYMBOLS];
    for (int i = 0; i < SYMBOLS; i++) lengths[i] = (uint8_t)(take(&from, 1) ? take(&from, 4) : 0);
    fill_table(tables[table], lengths);
  }
  for (uint32_t distance = 0; out != end;) {
    const uint32_t symbol = take_symbol(&from, table_after[out[-1]]);
    if (symbol < 256) {
      *out++ = (uint8_t)symbol;
      continue;
    }
    const uint8_t *stop = out + SHORTEST_COPY + take_number(&from, symbol - 256);
    const uint32_t given = take_number(&from, take_symbol(&from, for_distances));
    if (given) distance = given;
    // Eight bytes at a time may run past the copy's end, which later bytes overwrite.
    if (distance >= 8)
      for (; out < stop; out += 8) __builtin_memcpy(out, out - distance, 8);
    else
      for (; out < stop; out++) *out = *(out - distance);
    out = (uint8_t *)stop;
  }
}
