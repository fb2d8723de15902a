// Copies between runs of elements that lie anywhere, and runs that lie side by side.
#pragma once

#include "base/util.h"

typedef struct syn_runs {
  char *spread, *packed;
  const int32_t *places; // of each run in `spread`, in elements
  ptrdiff_t count;
  ptrdiff_t width, bytes; // of an element, and of a run
} syn_runs;

// Goes in order, so the last of runs that are put in one place stays.
void syn_move_runs(const syn_runs *runs, bool puts);
