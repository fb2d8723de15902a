// The page that every bundler builds. Tests call its actions, and judge what they return.
import * as entries from './entries.js';
import { smoke } from './smoke.js';

const { Tensor } = entries.index;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const failureOf = (promise) =>
  promise.then(
    () => 'no failure',
    (error) => `${error.name}: ${error.message}`,
  );

function matmulJob(size) {
  const ones = Tensor.ones([size, size]);
  return { op: 'matmul', inputs: [ones, ones] };
}

async function withRunner(options, use) {
  const runner = entries.jobs.createRunner(options);
  const multiply = async (size) => (await runner.run(matmulJob(size))).outputs[0].get(0, 0);
  try {
    return await use(runner, multiply);
  } finally {
    runner.close();
  }
}

const actions = {
  smoke: (options) => smoke(entries, options),

  useThreads: (options) => entries.threads.useThreads(2, options),

  runCompiled() {
    const eager = (x) => x.mul(x).add(x).exp();
    const compiled = entries.compile.compile(eager);
    const inputs = [0, 1, 2].map(() => Tensor.random([1024, 1024]));
    return {
      agree: inputs.map((x) => compiled(x).equals(eager(x))),
      plan: entries.compile.explain(compiled),
      threads: entries.index.engineInfo().threads,
    };
  },

  multiplyInWorker: (options) => withRunner(options, (_, multiply) => multiply(8)),

  timeLargeJob: () =>
    withRunner({}, async (runner) => {
      const job = matmulJob(2048);
      let longestGapMs = 0;
      let last = performance.now();
      const tick = () => {
        longestGapMs = Math.max(longestGapMs, performance.now() - last);
        last = performance.now();
      };
      const timer = setInterval(tick, 5);
      const { outputs, elapsedMs } = await runner.run(job).finally(() => clearInterval(timer));
      tick();
      return { corner: outputs[0].get(2047, 2047), elapsedMs, longestGapMs };
    }),

  abortJob: (options) =>
    withRunner(options, async (runner, multiply) => {
      await multiply(2);
      const controller = new AbortController();
      const failure = failureOf(runner.run(matmulJob(2048), { signal: controller.signal }));
      await pause(10);
      controller.abort();
      return { failure: await failure, next: await multiply(8) };
    }),

  async terminateWorker(options) {
    const Original = Worker;
    let latest;
    globalThis.Worker = class extends Original {
      constructor(...args) {
        super(...args);
        latest = this;
      }
    };
    try {
      return await withRunner(options, async (runner, multiply) => {
        await multiply(2);
        const failure = failureOf(runner.run(matmulJob(1024)));
        const next = multiply(8);
        latest.terminate();
        return { failure: await failure, next: await next };
      });
    } finally {
      globalThis.Worker = Original;
    }
  },
};

globalThis.act = async (name, options) => {
  // What a debugger calls directly is exempt from parts of the page's CSP.
  await pause(0);
  return actions[name](options);
};
