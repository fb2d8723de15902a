// A runner's worker, with an engine of its own.
import { serve } from '#workers';
import { configure, receiveModules, type Tensor, TensorError } from '../core.ts';
import { execute } from './job.ts';
import { buffersOf, pack, type Request, type Response, unpack } from './messages.ts';

function respond({ job, maxBytes, modules, packsOutputs }: Request): Response {
  try {
    receiveModules(modules);
    configure({ deterministic: !modules['core-relaxed'] });
    return execute(job, maxBytes, unpack, (output: Tensor) =>
      packsOutputs ? pack(output) : output.serialize(),
    );
  } catch (error) {
    if (!(error instanceof TensorError)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}

serve((request, reply) => {
  const response = respond(request as Request);
  reply(response, 'outputs' in response ? buffersOf(response.outputs) : []);
});
