// A set of workers, and the engines on shared memory that they work in.
import { startWorker } from '#workers';
import { fail, modulesFor, start } from '../core.ts';
import { MAX_SIZE } from '../engine/abi.ts';
import type { Placement } from '../engine/linking.ts';
import type { Instance, Settings } from '../engine/loader.ts';
import type { WorkerHandle } from '../platform/workers.ts';
import threaded from '../wasm/core-threaded.wasm';
import type { Request, ThreadedExports } from './messages.ts';
import script from './worker.ts?script';

/** The longest silence from workers that are starting. */
const PATIENCE_MS = 5000;

export class Crew {
  /** Each with its number in the engine. */
  readonly #workers = new Map<WorkerHandle, number>();
  #exports: ThreadedExports | undefined;
  #unanswered = 0;
  #death: string | undefined;
  #onNews = () => {};

  constructor(
    readonly threads: number,
    readonly url: string | URL | undefined,
  ) {}

  /** Starts the workers. Each answers as soon as it runs. */
  hire(): void {
    this.#unanswered = 0;
    for (let i = 1; i < this.threads; i++) {
      const onMessage = () => {
        this.#unanswered--;
        this.#onNews();
      };
      const onDeath = (reason: string) => {
        this.#workers.delete(worker);
        // It will link nothing more, and must not hold up the others.
        this.#exports?.syn_threads_report_linked(i, MAX_SIZE);
        this.#death = reason;
        this.#onNews();
      };
      const worker = startWorker({ script, url: this.url, onMessage, onDeath });
      this.#workers.set(worker, i);
      worker.keepAlive(false);
      this.#ask(worker, null);
    }
  }

  /** Its timer is also what keeps a Node process alive meanwhile. */
  async answered(): Promise<void> {
    for (let silences = 0; this.#unanswered && !this.#death; ) {
      // Short waits are counted, so that a long op on this thread is not taken for their silence.
      const hasNews = await new Promise((resolve) => {
        const timer = setTimeout(resolve, PATIENCE_MS / 5, false);
        this.#onNews = () => {
          clearTimeout(timer);
          resolve(true);
        };
      });
      silences = hasNews ? 0 : silences + 1;
      if (silences === 5) throw new Error(`a worker did not answer in ${PATIENCE_MS / 1000} s`);
    }
    if (this.#death) throw new Error(`a worker died: ${this.#death}`);
  }

  /** Starts an engine and sends the workers there. It is usable before they arrive. */
  readonly load = (op: string, settings: Settings, onGrowth: () => void): Instance => {
    let isLost = false;
    const abandon = () => {
      isLost = true;
      this.stop();
      return fail('engine', op, 'a worker stopped in the middle of an op');
    };
    const modules = modulesFor(op, settings, threaded);
    // The stacks are taken before this instance is the current one, whose views need no refreshing.
    let notify = () => {};
    const instance = start(op, modules, settings.maxHeapBytes, () => notify(), abandon);
    const exports = instance.exports as ThreadedExports;
    const workers = this.#workers;
    const stacks = Array.from({ length: this.threads - 1 }, () => exports.syn_threads_new_stack());
    if (stacks.includes(0))
      fail(
        'memory',
        op,
        `the heap has no room for the stacks of ${this.threads} threads; raise maxHeapBytes, or use fewer`,
      );
    notify = onGrowth;
    // A worker that sleeps in the engine collects no garbage, and would keep the old memory alive.
    if (this.#exports) {
      this.stop();
      this.hire();
    }
    exports.syn_threads_resize(this.threads);
    for (const [worker, number] of workers)
      this.#ask(worker, {
        ...modules,
        memory: instance.memory,
        stackTop: stacks[number - 1],
        worker: number,
      });
    let sides = 0;
    this.#exports = exports;
    const pool = {
      get threads() {
        return workers.size + 1;
      },
      get isLost() {
        return isLost;
      },
      hold: (isHeld: boolean) => exports.syn_threads_hold(Number(isHeld)),
      link: (side: Placement) => {
        exports.syn_threads_report_linked(0, ++sides);
        for (const worker of workers.keys()) this.#ask(worker, side);
      },
    };
    return { ...instance, pool };
  };

  stop(): void {
    this.#exports?.syn_threads_resize(1);
    this.#exports = undefined;
    for (const worker of this.#workers.keys()) worker.stop();
    this.#workers.clear();
  }

  #ask(worker: WorkerHandle, request: Request): void {
    this.#unanswered++;
    worker.post(request);
  }
}
