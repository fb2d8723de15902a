// A worker of the pool. It spends its life inside the engine, asleep or running tasks.
import { serve } from '#workers';
import { installRelaxedKernels, linkSide } from '../engine/linking.ts';
import type { Request, Shift, ThreadedExports } from './messages.ts';

let shift: Shift;
let core: ThreadedExports;
let sides = 0;

function join({ engine, relaxed, memory, stackTop }: Shift): ThreadedExports {
  // Only the calling thread grows the memory or gives up on an op.
  const unused = () => {};
  const env = { memory, emscripten_notify_memory_growth: unused, abandon: unused };
  const joined = new WebAssembly.Instance(engine, { env }).exports as unknown as ThreadedExports;
  joined.__stack_pointer.value = stackTop;
  if (relaxed) installRelaxedKernels(joined, memory, relaxed);
  return joined;
}

serve((message, reply) => {
  const request = message as Request;
  if (!request) return reply(true);
  if ('memory' in request) {
    shift = request;
    core = join(shift);
  } else {
    linkSide(core, shift.memory, request);
    sides++;
  }
  reply(true);
  try {
    // It returns when a side module is to be linked, and the next message brings that.
    core.syn_threads_work(shift.worker, sides);
  } catch (error) {
    core.syn_threads_report_death();
    throw error;
  }
});
