import {
  fail,
  isOptions,
  limitArguments,
  optionsOf,
  scope,
  show,
  Tensor,
  withSizeLimit,
} from '../core.ts';
import type { Payload, SerializedTensor } from '../types.ts';
import { readArguments } from './arguments.ts';
import { operationOf } from './operations.ts';

/** One operation to run. */
export interface Job<Input = Payload> {
  /** One of `operations`. */
  op: string;
  /** The tensor that a method is called on, and then its tensor operands. */
  inputs?: readonly Input[];
  /** The remaining arguments. */
  args?: readonly unknown[];
}

export interface JobResult<Output = SerializedTensor> {
  /** One tensor, or several from `topk` and `split`. A boolean answer is a 0-d `bool`. */
  outputs: Output[];
  /** The time of the operation itself, without decoding and encoding. */
  elapsedMs: number;
}

export interface JobLimits {
  /** The most that a result, or a tensor made on the way to it, may take. The default is 256 MiB. */
  maxBytes?: number;
}

const DEFAULT_MAX_BYTES = 2 ** 28;
const MAX_ITEMS = 4096;

/** @internal */
export function maxBytesOf(op: string, maxBytes: unknown = DEFAULT_MAX_BYTES): number {
  if (typeof maxBytes === 'number' && maxBytes >= 0) return maxBytes;
  return fail('argument', op, `maxBytes must be 0 or more, not ${show(maxBytes)}`);
}

/** @internal Checks the form of a job; other fields, such as an id, are the sender's business. */
export function readJob(job: unknown): Required<Job<unknown>> {
  if (!isOptions(job)) {
    const hint = typeof job === 'string' ? '; JSON.parse it first' : '';
    fail('format', 'job', `expected { op, inputs, args }, not ${show(job)}${hint}`);
  }
  const { op, inputs = [], args = [] } = job as Job<unknown>;
  operationOf(op);
  for (const [name, list] of Object.entries({ inputs, args })) {
    if (!Array.isArray(list)) fail('format', 'job', `${name} must be an array, not ${show(list)}`);
    if (list.length > MAX_ITEMS)
      fail('argument', 'job', `${list.length} ${name} are past the limit of ${MAX_ITEMS}`);
  }
  return { op, inputs, args };
}

function tensorsIn(result: unknown): Tensor[] {
  if (typeof result === 'boolean') return [Tensor.scalar(Number(result), 'bool')];
  return result instanceof Tensor ? [result] : Object.values(result as Record<string, Tensor>);
}

/** @internal Runs a checked job, and leaves no tensor behind. */
export function execute<Output>(
  { op, inputs, args }: Required<Job<unknown>>,
  maxBytes: number,
  decode: (input: unknown) => Tensor,
  encode: (output: Tensor) => Output,
): JobResult<Output> {
  return scope(() => {
    const operands = readArguments(Array.from(inputs, decode), args);
    const parts = op === 'split' && ((operands[1] as unknown[] | undefined)?.length ?? operands[1]);
    if (typeof parts === 'number' && parts > MAX_ITEMS)
      fail('argument', 'job', `${parts} outputs are past the limit of ${MAX_ITEMS}`);
    const start = performance.now();
    const outputs = withSizeLimit(maxBytes, () => tensorsIn(operationOf(op)(...operands)));
    const elapsedMs = performance.now() - start;
    // A view takes no memory until it is written out.
    const bytes = outputs.reduce((sum, output) => sum + output.byteSize, 0);
    if (bytes > maxBytes) {
      fail(
        'shape',
        op,
        `the result takes ${bytes} bytes, past the limit of ${maxBytes}; work on it in parts`,
      );
    }
    return { outputs: outputs.map(encode), elapsedMs };
  });
}

/** Runs a job on this thread. It takes and returns plain JSON, and the job need not be trusted. */
export function runJob(job: Job, limits?: JobLimits): JobResult {
  limitArguments('runJob', 2, arguments);
  const maxBytes = maxBytesOf('runJob', optionsOf('runJob', limits, ['maxBytes']).maxBytes);
  return execute(
    readJob(job),
    maxBytes,
    (input) => Tensor.deserialize(input as Payload),
    (output) => output.serialize(),
  );
}
