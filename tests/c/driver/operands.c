#include "driver/operands.h"

syn_tensor *next_operand(operands *all) {
  CHECK(all->count < MADE);
  return &all->made[all->count++];
}

syn_tensor *new_operand(operands *all, syn_dtype dtype, const int32_t *shape, int32_t rank) {
  if (all->status != SYN_OK) return NULL;
  const list order = draw_order(all->s, rank);
  const syn_layout given = {shape, rank, draw_below(all->s, 4) == 3 ? order.items : NULL};
  syn_tensor *tensor = next_operand(all);
  all->status = syn_from_layout(dtype, &given, tensor);
  return all->status == SYN_OK ? tensor : NULL;
}

syn_status finish(operands *all, syn_status status) {
  while (all->count) syn_release(&all->made[--all->count]);
  return status;
}
