// The kernels of one precision, given `real`, `vector`, LANES and the table's name.
#include "modules/fft/kernels/packs.inc"

#include "modules/fft/kernels/moves.inc"
#include "modules/fft/kernels/passes.inc"
#include "modules/fft/kernels/rows.inc"

#include "modules/fft/kernels/odd.inc"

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
    .copy_packs = copy_packs,
    .separate = separate,
    .separate_abreast = separate_abreast,
    .to_powers = to_powers,
    .from_powers = from_powers,
    .correlate = correlate,
    .correlate_first = correlate_first,
    .to_hartley = to_hartley,
};
