#include "modules/linalg/factors/leaves.h"

#include "modules/linalg/base/vectors.h"

#define SYN_TEMPLATE "modules/linalg/factors/leaves.inc"
#include "modules/linalg/base/each_dtype.h"

const syn_leaves *syn_leaves_for(syn_dtype dtype) {
  static const syn_leaves *const tables[] = {SYN_EACH_DTYPE(&leaves)};
  return tables[syn_dtype_slot(dtype)];
}
