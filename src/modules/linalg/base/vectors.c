#include "modules/linalg/base/vectors.h"

#define SYN_TEMPLATE "modules/linalg/base/vectors.inc"
#include "modules/linalg/base/each_dtype.h"

const syn_vectors *syn_vectors_for(syn_dtype dtype) {
  static const syn_vectors *const tables[] = {SYN_EACH_DTYPE(&vectors)};
  return tables[syn_dtype_slot(dtype)];
}
