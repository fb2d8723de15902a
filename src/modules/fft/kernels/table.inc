// The kernels of one precision, given `real`, `vector`, LANES and the table's name.
#include "modules/fft/kernels/packs.inc"

#include "modules/fft/kernels/moves.inc"
#include "modules/fft/kernels/passes.inc"
#include "modules/fft/kernels/rows.inc"

const syn_fft_kernels KERNELS = {
    .lanes = LANES,
    .width = WIDTH,
    .passes = {pass_odd, NULL, pass_2, pass_3, pass_4, pass_5, NULL, pass_odd, pass_8},
    .gather = gather,
    .scatter = scatter,
    .start = start,
    .join = join,
    .multiply = multiply,
    .fold = fold,
};
