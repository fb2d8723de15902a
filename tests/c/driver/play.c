#include "driver/play.h"

#include "base/storage.h"
#include "support/heap.h"
#include <string.h>

// These keep a run quick.
enum { LARGEST_RESULT = 1 << 17, MOST_ELEMENTS = 1 << 14 };

static uint64_t mix(uint64_t hash, const void *data, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 8) {
    uint64_t word = 0;
    if (at + 8 <= bytes)
      memcpy(&word, (const char *)data + at, 8);
    else
      memcpy(&word, (const char *)data + at, bytes - at);
    hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15;
  }
  return hash;
}

// Everything that a failed call must leave alone.
static uint64_t fingerprint(const scene *s, const heap *counts) {
  uint64_t hash = mix(0, s->slots, sizeof s->slots);
  hash = mix(hash, &s->rng, sizeof s->rng);
  hash =
      mix(hash, (const long[]){counts->blocks, counts->bytes, s->owned_buffers}, 3 * sizeof(long));
  for (int i = 0; i < SLOTS; i++) {
    const syn_storage *storage = s->slots[i].storage;
    if (storage) hash = mix(hash + storage->references, storage->data, storage->capacity);
  }
  return hash;
}

static void keep_results(scene *s) {
  for (int i = 0; i < RESULTS; i++) {
    if (!s->results[i].base) continue;
    // It checks that the tensor lies within its storage.
    CHECK_OK(syn_dim_order(&s->results[i], (int32_t[SYN_MAX_RANK]){0}));
    syn_tensor *slot = &s->slots[draw_below(s, SLOTS)];
    syn_release(slot);
    *slot = s->results[i];
    s->results[i] = (syn_tensor){0};
  }
  for (int i = 0; i < SLOTS; i++)
    if (syn_size(&s->slots[i]) > MOST_ELEMENTS) syn_release(&s->slots[i]);
}

static void make_call(scene *s, const call *made, heap *counts, tally *seen) {
  const stream start = s->bytes;
  const uint64_t before = fingerprint(s, counts);
  for (long refused = 1;; refused++) {
    describe("%s, with allocation %ld refused", made->name, refused);
    s->bytes = start;
    counts->requests = 0;
    counts->refused = refused;
    const syn_status status = made->run(s);
    const bool was_refused = counts->requests >= refused;
    CHECK(made->allocates || !counts->requests);
    seen->refusals += was_refused;
    if (status == SYN_OK) {
      // Only a resize can do with less than it first asked for.
      CHECK(!was_refused || strcmp(made->name, "resize") == 0);
      seen->successes++;
      break;
    }
    CHECK(was_refused == (status == SYN_ERROR_MEMORY));
    CHECK(strstr(syn_last_error(), was_refused ? ": out of memory" : ": "));
    CHECK(fingerprint(s, counts) == before);
    for (int i = 0; i < RESULTS; i++) CHECK(!s->results[i].storage);
    memset(s->results, 0, sizeof s->results);
    if (!was_refused) break;
  }
  counts->refused = 0;
  keep_results(s);
}

// Numbers, indices and a mask, whose shapes agree, so that most ops have something to work on.
static void fill_slots(scene *s) {
  const int32_t n = s->usual_size;
  const syn_dtype dtype = (syn_dtype)draw_below(s, SYN_DTYPE_COUNT);
  CHECK_OK(syn_random(&s->rng, LIST(n, n), SYN_FP32, &s->slots[0]));
  if (syn_is_complex(dtype)) {
    CHECK_OK(syn_random(&s->rng, LIST(n, n), syn_real_dtype(dtype), &s->slots[2]));
    CHECK_OK(syn_binary(SYN_MUL, &s->slots[2], SYN_COMPLEX_NUMBER(1, -2), &s->slots[1]));
    syn_release(&s->slots[2]);
  } else {
    CHECK_OK(syn_random(&s->rng, LIST(n, n), dtype, &s->slots[1]));
  }
  CHECK_OK(syn_transpose(&s->slots[1], 0, 1, &s->slots[2]));
  CHECK_OK(syn_randperm(&s->rng, n, &s->slots[3]));
  CHECK_OK(syn_argsort(&s->slots[0], 0, &s->slots[4]));
  const syn_layout growable = {SYN_SHAPE(n), .kind = SYN_SHAPE_UNBOUNDED};
  CHECK_OK(syn_from_layout(SYN_BOOL, &growable, &s->slots[5]));
}

void play(const uint8_t *bytes, size_t length, tally *tallies) {
  static const int32_t usual_sizes[] = {2, 3, 1, 4, 5, 17, 32, 37};
  heap counts = {0};
  use_heap(&counts);
  syn_set_size_limit(LARGEST_RESULT);
  scene s = {.bytes = {bytes, bytes + length}};
  s.usual_size = usual_sizes[draw_below(&s, SYN_COUNT(usual_sizes))];
  fill_slots(&s);
  while (s.bytes.next < s.bytes.end) {
    const int index = draw_below(&s, call_count);
    make_call(&s, &calls[index], &counts, tallies ? &tallies[index] : &(tally){0});
  }
  for (int i = 0; i < SLOTS; i++) syn_release(&s.slots[i]);
  CHECK(!counts.blocks && !counts.bytes && !s.owned_buffers);
  syn_set_size_limit(SYN_MAX_SIZE);
  use_heap(NULL);
}
