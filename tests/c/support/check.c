#include "support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees reads too, and guards of our own would hide them from it.
#ifdef SYNOR_SANITIZED
enum { GUARD = 0 };
#else
enum { GUARD = 64 };
#endif
enum { SENTINEL = 0xa5, MAX_BUFFERS = 64 };

static char description[256];
static _Atomic uint64_t checks; // a test's own tasks check things too
static uint64_t random_state;
static struct {
  unsigned char *block;
  ptrdiff_t bytes;
} buffers[MAX_BUFFERS];
static int buffer_count;

void check_that(bool holds, const char *text, const char *file, int line) {
  checks++;
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n  in: %s\n", file, line, text, description);
  abort();
}

void describe(const char *format, ...) {
  va_list args;
  va_start(args, format);
  vsnprintf(description, sizeof description, format, args);
  va_end(args);
}

// SplitMix64.
uint64_t random_bits(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

int random_below(int limit) { return (int)(random_bits() % (uint64_t)limit); }

char *new_buffer(ptrdiff_t bytes) {
  unsigned char *block = malloc((size_t)syn_max(GUARD + bytes + GUARD, 1));
  if (!block || buffer_count == MAX_BUFFERS) abort();
  memset(block, SENTINEL, (size_t)(GUARD + bytes + GUARD));
  for (ptrdiff_t at = 0; at < bytes; at += 8) {
    const uint64_t noise = random_bits();
    if (at + 8 <= bytes)
      memcpy(block + GUARD + at, &noise, 8);
    else
      memcpy(block + GUARD + at, &noise, (size_t)(bytes - at));
  }
  buffers[buffer_count].block = block;
  buffers[buffer_count++].bytes = bytes;
  return (char *)block + GUARD;
}

char *copy_of(const void *source, ptrdiff_t bytes) {
  return memcpy(new_buffer(bytes), source, (size_t)bytes);
}

void free_buffers(void) {
  while (buffer_count) {
    unsigned char *before = buffers[--buffer_count].block;
    const unsigned char *after = before + GUARD + buffers[buffer_count].bytes;
    for (int i = 0; i < GUARD; i++) CHECK(before[i] == SENTINEL && after[i] == SENTINEL);
    free(before);
  }
}

int run_suite(void (*suite)(void)) {
  suite();
  const uint64_t made = checks;
  free_buffers();
  printf("%llu checks\n", (unsigned long long)made);
  return made ? EXIT_SUCCESS : EXIT_FAILURE;
}
