// The recurrent cells against scalar formulas, and their gradients against differences of those.
#include "support/tensors.h"

#include <math.h>

enum { STEPS = 3, SIZE = 9, MOST_INPUTS = STEPS * 4 * SIZE };

// One item of a batch. The loss weighs each output and each last state by its gradient.
typedef struct problem {
  syn_cell cell;
  int32_t gates, states;
  syn_tensor weight, bias, by_output, by_last;
  double inputs[MOST_INPUTS], state[2 * SIZE];
} problem;

static double at(const syn_tensor *tensor, int32_t position) {
  return element(tensor, position).real;
}
static double sigmoid(double x) { return 1 / (1 + exp(-x)); }

static double loss_of(const problem *p) {
  double state[2 * SIZE], loss = 0;
  for (int32_t i = 0; i < 2 * SIZE; i++) state[i] = p->state[i];
  for (int32_t step = 0; step < STEPS; step++) {
    double x[4][SIZE] = {0}, h[4][SIZE] = {0};
    for (int32_t row = 0; row < p->gates * SIZE; row++) {
      x[row / SIZE][row % SIZE] = p->inputs[step * p->gates * SIZE + row];
      h[row / SIZE][row % SIZE] = at(&p->bias, row);
      for (int32_t i = 0; i < SIZE; i++)
        h[row / SIZE][row % SIZE] += at(&p->weight, row * SIZE + i) * state[i];
    }
    for (int32_t i = 0; i < SIZE; i++) {
      const double first = sigmoid(x[0][i] + h[0][i]), second = sigmoid(x[1][i] + h[1][i]);
      if (p->cell == SYN_CELL_LSTM) {
        state[SIZE + i] = second * state[SIZE + i] + first * tanh(x[2][i] + h[2][i]);
        state[i] = sigmoid(x[3][i] + h[3][i]) * tanh(state[SIZE + i]);
      } else {
        state[i] = (1 - second) * tanh(x[2][i] + first * h[2][i]) + second * state[i];
      }
      loss += state[i] * at(&p->by_output, step * SIZE + i);
    }
  }
  for (int32_t i = 0; i < p->states * SIZE; i++) loss += state[i] * at(&p->by_last, i);
  return loss;
}

static void check_slope(const problem *p, double *variable, double found) {
  const double loss = loss_of(p), before = *variable;
  *variable += 1e-7;
  CHECK(fabs((loss_of(p) - loss) / 1e-7 - found) < 1e-4);
  *variable = before;
}

static double weighted_sum(const syn_tensor *a, const syn_tensor *b) {
  double total = 0;
  for (int32_t i = 0; i < syn_size(a); i++) total += at(a, i) * at(b, i);
  return total;
}

static void check_cell(syn_cell cell, int32_t gates, int32_t states, layout order) {
  const int32_t width = gates * SIZE;
  problem p = {cell,
               gates,
               states,
               new_tensor(SYN_FP32, LIST(width, SIZE), order, any_fraction),
               new_tensor(SYN_FP32, LIST(width), ROW_MAJOR, any_fraction),
               new_tensor(SYN_FP32, LIST(STEPS, 1, SIZE), order, any_fraction),
               new_tensor(SYN_FP32, LIST(states, 1, SIZE), order, any_fraction)};
  const syn_tensor inputs = new_tensor(SYN_FP32, LIST(STEPS, 1, width), order, any_fraction);
  const syn_tensor state = new_tensor(SYN_FP32, LIST(states, 1, SIZE), order, any_fraction);
  for (int32_t i = 0; i < syn_size(&inputs); i++) p.inputs[i] = at(&inputs, i);
  for (int32_t i = 0; i < syn_size(&state); i++) p.state[i] = at(&state, i);
  syn_tensor output, last, memo, by_gates, by_state;
  CHECK(syn_recur(cell, &state, &p.weight, NULL, &state, &output, &last, NULL) == SYN_ERROR_SHAPE);
  CHECK(syn_recur(cell, &inputs, &p.bias, NULL, &state, &output, &last, NULL) == SYN_ERROR_SHAPE);
  for (int keeps_memo = 0; keeps_memo < 2; keeps_memo++) {
    CHECK_OK(syn_recur(cell, &inputs, &p.weight, &p.bias, &state, &output, &last,
                       keeps_memo ? &memo : NULL));
    CHECK(fabs(weighted_sum(&output, &p.by_output) + weighted_sum(&last, &p.by_last) -
               loss_of(&p)) < 1e-5);
    syn_release(&output), syn_release(&last);
  }
  CHECK_OK(
      syn_recur_backward(cell, &memo, &p.weight, &p.by_output, &p.by_last, &by_gates, &by_state));
  for (int32_t i = 0; i < syn_size(&inputs); i++) {
    const int32_t row = i % width, skipped = cell == SYN_CELL_GRU && row >= 2 * SIZE ? SIZE : 0;
    check_slope(&p, &p.inputs[i], at(&by_gates, i / width * 4 * SIZE + row + skipped));
  }
  for (int32_t i = 0; i < syn_size(&state); i++) check_slope(&p, &p.state[i], at(&by_state, i));
  syn_release(&memo), syn_release(&by_gates), syn_release(&by_state);
  free_buffers();
}

void test_modules_recurrent(void) {
  for (layout order = ROW_MAJOR; order <= TRANSPOSED; order++) {
    check_cell(SYN_CELL_LSTM, 4, 2, order);
    check_cell(SYN_CELL_GRU, 3, 1, order);
  }
}
