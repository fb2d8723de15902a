// The steps of recurrent layers, with PyTorch's gates in PyTorch's order. All results are fp32.
#ifndef SYNOR_RECURRENT_H
#define SYNOR_RECURRENT_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// An LSTM has 4 gates and 2 states, the hidden one and then the cell's. A GRU has 3 and 1.
typedef enum syn_cell { SYN_CELL_LSTM, SYN_CELL_GRU } syn_cell;

// `inputs` is [steps, batch, gates * size]: what syn_linear gives for the input's weight and bias.
// `weight` is [gates * size, size], `bias` is [gates * size] or NULL, and `state` is
// [states, batch, size]. Gives the hidden state of each step as [steps, batch, size], and the state
// after the last. `memo`, unless it is NULL, gets what syn_recur_backward needs.
syn_status syn_recur(syn_cell cell, const syn_tensor *inputs, const syn_tensor *weight,
                     const syn_tensor *bias, const syn_tensor *state, syn_tensor *output,
                     syn_tensor *last_state, syn_tensor *memo);

// From the gradients of `output` and `last_state`, gives those of the gates' sums and of `state`.
// `gates` is [steps, batch, 4 * size]. A GRU's third part is for the hidden state's term of its new
// gate, and the fourth for the input's.
syn_status syn_recur_backward(syn_cell cell, const syn_tensor *memo, const syn_tensor *weight,
                              const syn_tensor *output_gradient, const syn_tensor *last_gradient,
                              syn_tensor *gates, syn_tensor *state_gradient);

SYN_END_DECLS

#endif
