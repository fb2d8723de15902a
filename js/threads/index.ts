import { coreCount, whyNoThreads } from '#workers';
import {
  engineInfo,
  fail,
  integer,
  isOptions,
  limitArguments,
  optionsOf,
  switchEngine,
} from '../core.ts';
import { MAX_THREADS } from '../engine/abi.ts';
import { Crew } from './crew.ts';

export interface ThreadOptions {
  /** Where you host `synor-tensor/thread-worker.js`, for a page whose CSP forbids `blob:` workers. */
  workerUrl?: string | URL;
}

export interface ThreadStatus {
  /** How many threads large ops now run on, the calling one among them. */
  threads: number;
  /** Why there is only one, if more were asked for. */
  reason?: string;
}

const op = 'useThreads';
let crew: Crew | undefined;
let lastChange: Promise<unknown> = Promise.resolve();

function release(): void {
  if (crew) switchEngine(op, { loadThreaded: undefined });
  crew?.stop();
  crew = undefined;
}

async function change(threads: number, url: string | URL | undefined): Promise<ThreadStatus> {
  if (crew?.threads === threads && engineInfo().threads === threads) return { threads };
  release();
  if (threads === 1) return { threads };
  const obstacle = whyNoThreads();
  if (obstacle) return { threads: 1, reason: obstacle };
  try {
    crew = new Crew(threads, url);
    crew.hire();
    await crew.answered();
    switchEngine(op, { loadThreaded: crew.load });
    await crew.answered();
    return { threads };
  } catch (error) {
    crew?.stop();
    release();
    return { threads: 1, reason: (error as Error).message.replace(`${op}: `, '') };
  }
}

/**
 * Runs large ops on `count` threads from now on, by default one for each core; 1 releases the
 * workers. Ops stay synchronous. Where threads cannot be had, it resolves with one and the reason.
 */
export async function useThreads(
  count?: number | ThreadOptions,
  options?: ThreadOptions,
): Promise<ThreadStatus> {
  limitArguments('useThreads', 2, arguments);
  if (options === undefined && isOptions(count)) return useThreads(undefined, count);
  const { workerUrl } = optionsOf(op, options, ['workerUrl']) as ThreadOptions;
  const threads = integer(op, 'count', count ?? Math.min(coreCount(), MAX_THREADS), 'argument');
  if (threads < 1 || threads > MAX_THREADS)
    fail(
      'argument',
      op,
      `count must be from 1 to ${MAX_THREADS}, not ${threads}; leave it out to use every core`,
    );
  const changed = lastChange.then(() => change(threads, workerUrl));
  lastChange = changed.catch(() => {});
  return changed;
}
