// Both ends of calling a worker's functions from a page, with progress and cancelling.

/** In the page: gives `call(name, input, { signal, onProgress })`, a promise of the result. */
export function connect(worker) {
  const pending = new Map();
  let nextId = 0;
  let failure;

  worker.addEventListener('message', ({ data: { id, type, value } }) => {
    pending.get(id)?.[type]?.(value);
  });
  worker.addEventListener('error', (event) => {
    failure = new Error(`The worker failed: ${event.message ?? 'its script did not load'}.`);
    for (const { reject } of pending.values()) reject(failure);
  });

  return async function call(name, input, { signal, onProgress } = {}) {
    if (failure) throw failure;
    signal?.throwIfAborted();
    const id = nextId++;
    const abort = () => {
      worker.postMessage({ id, cancel: true });
      pending.get(id).reject(signal.reason);
    };
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        pending.set(id, { resolve, reject, progress: onProgress });
        worker.postMessage({ id, name, input });
      });
    } finally {
      pending.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  };
}

/** Gives a function that returns a new signal, and aborts the one that it returned before. */
export function superseding() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/**
 * In the worker: answers calls with `tasks[name](input, { report, onProgress, signal })`.
 * A long computation awaits `report(progress)` often, which lets other calls in, and throws once
 * the task is cancelled. A task that waits for bytes passes on `signal`, and `onProgress`, which
 * takes `{ loaded, total }`.
 * Call this before any top-level `await`, or the first messages are lost.
 */
export function serve(tasks) {
  const running = new Map();

  self.addEventListener('message', async ({ data: { id, name, input, cancel } }) => {
    if (cancel) return running.get(id)?.abort();
    const controller = new AbortController();
    const { signal } = controller;
    const send = (type, value) => self.postMessage({ id, type, value });
    const report = async (progress) => {
      send('progress', progress);
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    };
    const onProgress = ({ loaded, total }) => send('progress', total ? loaded / total : 0);
    running.set(id, controller);
    try {
      send('resolve', await tasks[name](input, { report, onProgress, signal }));
    } catch (error) {
      send('reject', new Error(error.message));
    } finally {
      running.delete(id);
    }
  });
}
