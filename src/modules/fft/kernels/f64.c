#include "kernels/reals.h"
#include "modules/fft/kernels/kernels.h"

typedef double real;
typedef syn_f64 vector;
#define LANES 2
#define KERNELS syn_fft_kernels_f64

#include "modules/fft/kernels/table.inc"
