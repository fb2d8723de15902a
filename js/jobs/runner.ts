import { startWorker } from '#workers';
import {
  fail,
  isTensor,
  limitArguments,
  modulesOfCore,
  modulesOfSide,
  ops,
  optionsOf,
  show,
  signalOf,
  type Tensor,
  TensorError,
} from '../core.ts';
import type { CompiledModules } from '../engine/binaries.ts';
import { internals } from '../nn/index.ts';
import type { WorkerHandle } from '../platform/workers.ts';
import type { Payload } from '../types.ts';
import { type Job, type JobLimits, type JobResult, maxBytesOf, readJob } from './job.ts';
import { buffersOf, pack, type Request, type Response, unpack } from './messages.ts';
import script from './worker.ts?script';

export interface RunnerOptions extends JobLimits {
  /** Where you host `synor-tensor/job-worker.js`, for a page whose CSP forbids `blob:` workers. */
  workerUrl?: string | URL;
}

/** Runs jobs in a worker, one at a time and in order. */
export interface Runner {
  /** With payloads as inputs, the outputs are payloads. Aborting stops the job even as it runs. */
  run(job: Job, options?: { signal?: AbortSignal }): Promise<JobResult>;
  /** With a `Tensor` among the inputs, the outputs are tensors, and nothing goes through base64. */
  run(job: Job<Tensor | Payload>, options?: { signal?: AbortSignal }): Promise<JobResult<Tensor>>;
  /** Stops the worker, and rejects the jobs that have not finished. */
  close(): void;
}

interface Pending {
  request: Request;
  signal?: AbortSignal;
  resolve(response: Response): void;
  reject(reason: unknown): void;
}

/** A job that needs only the core is spared compiling the layers. Any argument may be quantized. */
function modulesFor(op: string, args: readonly unknown[]): CompiledModules {
  const needsLayers = !Object.hasOwn(ops, op) || args.some((arg) => typeof arg === 'object');
  return { ...modulesOfCore('run'), ...(needsLayers && modulesOfSide('run', internals.binary)) };
}

const stopped = (detail: string) => new TensorError('engine', `run: ${detail}`);

/** A runner. Its worker starts with the first job, and never keeps an idle Node process alive. */
export function createRunner(options?: RunnerOptions): Runner {
  limitArguments('createRunner', 1, arguments);
  const given = optionsOf('createRunner', options, ['maxBytes', 'workerUrl']);
  const maxBytes = maxBytesOf('createRunner', given.maxBytes);
  /** The first is the one in flight. */
  let queue: Pending[] = [];
  /** How many unfinished jobs have each signal. They share one listener. */
  const signalUses = new Map<AbortSignal, number>();
  let worker: WorkerHandle | undefined;
  let isRestarting = false;
  let isClosed = false;

  function dropWorker(): void {
    worker?.stop();
    worker = undefined;
  }

  function sendNext(): void {
    while (queue.length && !isRestarting) {
      try {
        worker ??= startWorker({
          script,
          url: given.workerUrl as string | undefined,
          onMessage,
          onDeath,
        });
        worker.post(queue[0].request, buffersOf(queue[0].request.job.inputs));
        break;
      } catch (cause) {
        const isData = worker !== undefined;
        queue.shift()?.reject(
          isData
            ? new TensorError(
                'format',
                'run: a job may hold only JSON values, not nested deeply, and tensors',
                {
                  cause,
                },
              )
            : stopped(`cannot start a worker: ${cause}; use runJob on this thread`),
        );
      }
    }
    worker?.keepAlive(queue.length > 0);
  }

  function onMessage(response: unknown): void {
    queue.shift()?.resolve(response as Response);
    sendNext();
  }

  function onDeath(reason: string): void {
    dropWorker();
    queue.shift()?.reject(stopped(`the worker died: ${reason}. The next job starts a new one`));
    sendNext();
  }

  function onAbort(): void {
    const isAborted = ({ signal }: Pending) => signal?.aborted;
    const aborted = queue.filter(isAborted);
    const wasRunning = worker && aborted.length > 0 && aborted[0] === queue[0];
    queue = queue.filter((pending) => !isAborted(pending));
    for (const { reject, signal } of aborted) reject(signal?.reason);
    if (!wasRunning) return;
    dropWorker();
    if (!queue.length) return;
    // Aborts come in bursts, from a loop or from timers, and each would otherwise cost a worker.
    isRestarting = true;
    setTimeout(() => {
      isRestarting = false;
      sendNext();
    });
  }

  function countUse(signal: AbortSignal | undefined, change: 1 | -1): void {
    if (!signal) return;
    const uses = (signalUses.get(signal) ?? 0) + change;
    if (uses) {
      signalUses.set(signal, uses);
      signal.addEventListener('abort', onAbort);
    } else {
      signalUses.delete(signal);
      signal.removeEventListener('abort', onAbort);
    }
  }

  function enqueue(request: Request, signal?: AbortSignal): Promise<Response> {
    countUse(signal, 1);
    return new Promise<Response>((resolve, reject) => {
      if (queue.push({ request, signal, resolve, reject }) === 1) sendNext();
    }).finally(() => countUse(signal, -1));
  }

  async function run(job: unknown, runOptions?: unknown): Promise<JobResult<unknown>> {
    limitArguments('run', 2, arguments);
    const signal = signalOf('run', optionsOf('run', runOptions, ['signal']).signal);
    if (isClosed) throw stopped('the runner is closed; make another with createRunner()');
    const { op, inputs, args } = readJob(job);
    if (args.some(isTensor))
      fail('argument', 'run', `a tensor belongs in inputs, not in args ${show(args)}`);
    const packsOutputs = inputs.some(isTensor);
    const packed = inputs.map((input) => (isTensor(input) ? pack(input as Tensor) : input));
    const request = {
      job: { op, inputs: packed, args },
      maxBytes,
      modules: modulesFor(op, args),
      packsOutputs,
    };
    const response = await enqueue(request, signal);
    if ('error' in response) throw new TensorError(response.error.code, response.error.message);
    return packsOutputs ? { ...response, outputs: response.outputs.map(unpack) } : response;
  }

  function close(): void {
    isClosed = true;
    dropWorker();
    for (const pending of queue.splice(0)) pending.reject(stopped('the runner was closed'));
  }

  return { run: run as Runner['run'], close };
}
