// Turns a stream of bytes into arguments: most of them valid, and some wild.
#pragma once

#include "support/tensors.h"

enum { SLOTS = 6, LONGEST_LIST = SYN_MAX_RANK + 1, RESULTS = 4 };

typedef struct stream {
  const uint8_t *next, *end; // zeros follow the end
} stream;

// What a sequence of calls works on.
typedef struct scene {
  stream bytes;
  int32_t usual_size; // of an axis, so that shapes often agree
  syn_tensor slots[SLOTS], results[RESULTS];
  syn_rng rng;
  int owned_buffers; // that a deleter has yet to free
} scene;

typedef struct list {
  int32_t items[LONGEST_LIST], count;
} list;

typedef struct number {
  syn_tensor tensor;
  uint64_t bits[2];
} number;

int draw_below(scene *s, int limit);
bool draw_rarely(scene *s);

// From `low` to `high`, or rarely an extreme.
int32_t draw_int(scene *s, int32_t low, int32_t high);
int32_t draw_size(scene *s);
double draw_real(scene *s);
syn_dtype draw_dtype(scene *s);

list draw_list(scene *s, int32_t count, int32_t low, int32_t high);
list draw_shape(scene *s);
list draw_order(scene *s, int32_t rank);

// One of the slots, or rarely NULL.
syn_tensor *draw_tensor(scene *s);

// These two use `space` for a plain number.
const syn_tensor *draw_number(scene *s, number *space);
const syn_tensor *draw_operand(scene *s, number *space);

// The zeroed first result, or at times a slot.
syn_tensor *draw_out(scene *s);
