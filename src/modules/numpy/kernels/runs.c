#include "modules/numpy/kernels/runs.h"

#include "kernels/copy.h"
#include <string.h>

// `bytes` is 0 for runs of any length.
SYN_INLINE void move(syn_runs runs, bool puts, size_t bytes) {
  for (const int32_t *end = runs.places + runs.count; runs.places != end; runs.places++) {
    char *spread = runs.spread + *runs.places * runs.width;
    char *to = puts ? spread : runs.packed;
    const char *from = puts ? runs.packed : spread;
    if (bytes)
      memcpy(to, from, bytes);
    else
      syn_copy_bytes(to, from, runs.bytes);
    runs.packed += runs.bytes;
  }
}

void syn_move_runs(const syn_runs *runs, bool puts) {
  if (runs->bytes == 1)
    move(*runs, puts, 1);
  else if (runs->bytes == 2)
    move(*runs, puts, 2);
  else if (runs->bytes == 4)
    move(*runs, puts, 4);
  else if (runs->bytes == 8)
    move(*runs, puts, 8);
  else
    move(*runs, puts, 0);
}
