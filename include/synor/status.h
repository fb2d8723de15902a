// How calls report failure.
#ifndef SYNOR_STATUS_H
#define SYNOR_STATUS_H

#include <synor/linkage.h>

SYN_BEGIN_DECLS

// A call that fails leaves its operands and its `out` as they were, and puts nothing that needs
// releasing in a `result` or a `view`.
typedef enum syn_status {
  SYN_OK,
  SYN_ERROR_SHAPE,
  SYN_ERROR_DTYPE,
  SYN_ERROR_INDEX,
  SYN_ERROR_ARGUMENT,
  SYN_ERROR_MEMORY,
  SYN_ERROR_LINALG, // a matrix is singular, indefinite or not finite, or an iteration does not end
} syn_status;

// This thread's latest failure, as "op: what went wrong". Valid until its next failure.
const char *syn_last_error(void);

SYN_END_DECLS

#endif
