#include "kernels/reals.h"
#include "modules/fft/kernels/kernels.h"

typedef float real;
typedef syn_f32 vector;
#define LANES 4
#define KERNELS syn_fft_kernels_f32

#include "modules/fft/kernels/table.inc"
