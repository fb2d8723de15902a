// Storage for the npm binaries, where JavaScript owns all foreign memory and one thread allocates.
#include "base/memory.h"

#include "wasm/abi.h"
#include <stdlib.h>

#ifdef SYN_THREADS
bool syn_wasm_never_frees;
#else
static const bool syn_wasm_never_frees = false;
#endif

// The bytes follow this header in the same allocation.
struct syn_storage {
  size_t references, lines; // of SYN_ALIGNMENT bytes
};

// Loops free and allocate the same few small sizes, and malloc would take a tenth of such an op.
// So the latest block of each is kept, in a slot that its size picks.
enum { SLOTS = 13, SPARE_LINES = 256 };
static syn_storage *spares[SLOTS];

static syn_storage *allocate(size_t lines) {
  syn_storage *header = spares[lines % SLOTS];
  if (header && header->lines == lines) {
    spares[lines % SLOTS] = NULL;
    return header;
  }
  // A spare would keep the free space on its two sides apart.
  for (int i = 0; lines > SPARE_LINES && i < SLOTS; i++) {
    free(spares[i]);
    spares[i] = NULL;
  }
  return malloc(sizeof(syn_storage) + (lines + 1) * SYN_ALIGNMENT);
}

syn_status syn_storage_new(uint64_t bytes, syn_storage **storage, void **bytes_at) {
  const size_t lines = (size_t)((bytes + SYN_ALIGNMENT - 1) / SYN_ALIGNMENT);
  syn_storage *header = bytes <= SIZE_MAX - 4 * SYN_ALIGNMENT ? allocate(lines) : NULL;
  if (!header) return syn_out_of_memory(bytes);
  *header = (syn_storage){1, lines};
  *bytes_at = syn_aligned_from(header + 1);
  *storage = header;
  return SYN_OK;
}

void syn_storage_retain(syn_storage *storage) {
  if (storage) storage->references++;
}

void syn_storage_release(syn_storage *storage) {
  if (!storage || --storage->references || syn_wasm_never_frees) return;
  syn_storage *unwanted = storage;
  if (storage->lines <= SPARE_LINES) {
    unwanted = spares[storage->lines % SLOTS];
    spares[storage->lines % SLOTS] = storage;
  }
  if (unwanted) free(unwanted);
}
