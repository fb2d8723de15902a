// Runs one model with one library, in a process of its own.
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { meanTime } from '../harness/programs.mjs';
import { MODELS } from '../onnx/models.mjs';

const SETTLING = { stepMs: 25, mostMs: 2000, idleShare: 0.1 };

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

// Each gives how to make a feed, and how to open a file as a function from feeds to its first output.
const LIBRARIES = {
  async synor(threads) {
    const { scope, Tensor } = await import('synor-tensor');
    const { loadModel, readModel } = await import('synor-tensor/onnx');
    const { useThreads } = threads > 1 ? await import('synor-tensor/threads') : {};
    return {
      feed: ({ values, shape, dtype }) => Tensor.from(values, { shape, dtype, copy: true }),
      async open(source) {
        await useThreads?.(threads);
        const model = typeof source === 'string' ? await loadModel(source) : readModel(source);
        return (feeds) => scope(() => model.run(feeds)[model.outputs[0].name].toTypedArray());
      },
    };
  },
  async ort(threads) {
    const ort = await (await import('../peers/ort.mjs')).start(threads);
    return {
      feed: ({ values, shape, dtype }) =>
        new ort.Tensor(dtype.replace('fp', 'float'), values, shape),
      async open(bytes) {
        const session = await ort.InferenceSession.create(bytes, { graphOptimizationLevel: 'all' });
        return async (feeds) => (await session.run(feeds))[session.outputNames[0]].data;
      },
    };
  },
};

async function timed(work) {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

let step;
let timeAt;

/** The first output, and the time from the file's bytes to it. */
export async function open({ name, file, library, threads }, warmUpMs) {
  const { feeds, length } = MODELS.find((model) => model.name === name);
  const engine = await LIBRARIES[library](threads);
  const [bytes, data] = [fs.readFileSync(file), feeds(length)];
  const [values, firstMs] = await timed(async () => {
    const run = await engine.open(bytes);
    const given = mapValues(data, engine.feed);
    step = () => run(given);
    timeAt = async (other) => {
      // Each run has feeds of its own, since making large ones empties the processor's caches.
      const once = async () => {
        const own = mapValues(feeds(other), engine.feed);
        return (await timed(() => run(own)))[1];
      };
      return [await once(), await once()];
    };
    return step();
  });
  await sample(warmUpMs);
  return {
    values: Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64'),
    firstMs,
  };
}

/** Waits for spinning workers and V8's compiler, which would take a core from the other library. */
async function settle() {
  for (let waited = 0; waited < SETTLING.mostMs; waited += SETTLING.stepMs) {
    const before = process.cpuUsage();
    await pause(SETTLING.stepMs);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < SETTLING.idleShare * SETTLING.stepMs) return;
  }
}

export async function sample(durationMs) {
  const time = await meanTime(step, durationMs);
  await settle();
  return time;
}

/** For each length, which must be new: the time of its first run and of its second. */
export async function timesAt(lengths) {
  const times = [];
  for (const length of lengths) times.push(await timeAt(length));
  return times;
}

/** How far the process's peak memory rises in loading the file from its path, and then in running it. */
export async function peaks({ name, file }) {
  const { feeds, length } = MODELS.find((model) => model.name === name);
  const engine = await LIBRARIES.synor(1);
  const given = mapValues(feeds(length), engine.feed);
  const before = process.memoryUsage.rss();
  const peak = () => 1024 * process.resourceUsage().maxRSS - before;
  const run = await engine.open(file);
  const loaded = peak();
  for (let i = 0; i < 2; i++) run(given);
  return { loaded, running: peak() };
}
