#include "base/error.h"
#include "modules/compile/group.h"
#include "parallel/parallel.h"

enum { TASK = 16384 }; // elements

typedef struct group_job {
  const syn_group *group;
  ptrdiff_t task;
  uintptr_t origins[SYN_GROUP_OPERANDS];
} group_job;

static void run_tasks(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const group_job *job = context;
  const int64_t last = (int64_t)end * job->task;
  (void)worker;
  syn_run_range(job->group, job->origins, begin * job->task,
                last < job->group->size ? (ptrdiff_t)last : job->group->size);
}

// Whole rows or planes, where they are small enough.
static ptrdiff_t task_length(const syn_group *group) {
  const ptrdiff_t most = group->is_turned ? 4 * TASK : group->cost > 256 ? TASK / 8 : TASK;
  ptrdiff_t unit = 1;
  for (int32_t axis = group->rank - 1; axis >= 0 && group->shape[axis] <= most / unit; axis--)
    unit *= group->shape[axis];
  return most / unit * unit;
}

syn_status syn_run_groups(const char *groups, int32_t count, char *const *buffers) {
  for (group_job job; count--; groups += job.group->bytes) {
    const syn_group *group = job.group = (const syn_group *)groups;
    const syn_place *places = syn_places_of(group);
    for (int32_t i = 0; i < group->operands; i++)
      job.origins[i] = (uintptr_t)buffers[places[i].buffer] + (uintptr_t)places[i].offset;
    if (group->closing.source.rank) {
      SYN_TRY(syn_run_closing(group, job.origins, buffers));
      continue;
    }
    job.task = task_length(group);
    syn_parallel_for(syn_ceil_div(group->size, job.task), (syn_work)group->size * group->cost / 64,
                     run_tasks, &job);
  }
  return SYN_OK;
}
