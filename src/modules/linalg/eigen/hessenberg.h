// The reduction of a column-major matrix to Hessenberg form.
#pragma once

#include "modules/linalg/eigen/panel.h"

// Up to this size the reduction needs no products, and so a task may call it.
enum { SYN_UNBLOCKED_HESSENBERG = 128 };

// The columns of its room.
enum { SYN_HESSENBERG_ROOM = 3 * SYN_PANEL_COLUMNS + SYN_PANEL_SUMS };

// a becomes Q^H a Q. Reflector k, from 1 on, is in column k - 1 from the subdiagonal down.
syn_status syn_reduce_to_hessenberg(syn_matrix a, syn_scalar *taus, void *room);
