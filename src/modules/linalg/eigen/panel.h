// What the blocked reductions share. While a panel of reflections is found, their effect on the
// matrix waits as products L R^H of narrow matrices, whose columns are adjacent and as tall as it.
#pragma once

#include "modules/linalg/orthogonal/reflect.h"

enum { SYN_PANEL_COLUMNS = 32, SYN_PANEL_SUMS = 8 };

// Writes to `sum` what part `part` of `parts` adds to the product of `a` and `x`.
typedef void syn_partial_product(const syn_matrix *a, const void *x, ptrdiff_t part,
                                 ptrdiff_t parts, void *sum);

typedef struct syn_panel {
  syn_matrix a; // the square that is left to reduce, column-major
  syn_partial_product *multiply;
  char *sums; // room for SYN_PANEL_SUMS columns
  // syn_panel_multiply sets the rest.
  const void *x;
  ptrdiff_t parts;
  bool is_backward;
} syn_panel;

// y = a x, shared among the threads.
void syn_panel_multiply(syn_panel *panel, const void *x, void *y);

// y -= L R^H x, for the first `count` columns of L and R. If `x` is NULL, it stands for the unit
// vector that picks the row at which `right` points.
void syn_panel_subtract(const syn_panel *panel, char *left, const char *right, ptrdiff_t count,
                        const void *x, void *y);

// c -= L R^H, from the rows at which `left` and `right` point.
syn_status syn_panel_update(const syn_panel *panel, char *left, char *right, syn_matrix c);
