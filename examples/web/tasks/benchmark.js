import { Tensor } from './library.js';
import { multiplyRows } from './plain-matmul.js';

// Each side runs for at least this long at each size, which covers the compiler's warm-up.
const BUDGET_MS = 250;
// Short runs are averaged over this long, as a browser's clock may be coarse.
const SAMPLE_MS = 15;
// The plain loop pauses after this many multiply-adds, so that the worker stays responsive.
const SLICE_WORK = 2 ** 25;

function time(step) {
  const start = performance.now();
  for (let runs = 1; ; runs++) {
    step();
    const elapsed = performance.now() - start;
    if (elapsed >= SAMPLE_MS) return { each: elapsed / runs, elapsed };
  }
}

/** The best time for one pass through `steps`. The pauses between them are not counted. */
async function bestTime(steps, report) {
  let [best, spent, fraction] = [Infinity, 0, 0];
  while (spent < BUDGET_MS) {
    let pass = 0;
    for (const [index, step] of steps.entries()) {
      const { each, elapsed } = time(step);
      pass += each;
      spent += elapsed;
      fraction = Math.max(fraction, Math.min(spent / BUDGET_MS, (index + 1) / steps.length));
      await report(fraction);
    }
    best = Math.min(best, pass);
  }
  return best;
}

function plainSteps(a, b, c, n) {
  const rows = Math.ceil(SLICE_WORK / n ** 2);
  return Array.from({ length: Math.ceil(n / rows) }, (_, slice) => {
    return () => multiplyRows(a, b, c, n, slice * rows, Math.min(n, (slice + 1) * rows));
  });
}

/** Both sides' GFLOP/s on n × n matrices. Reports its progress from 0 to 1. */
export async function benchmark(n, { report }) {
  const [a, b, out] = [Tensor.random([n, n]), Tensor.random([n, n]), Tensor.zeros([n, n])];
  const plainOut = new Float32Array(n * n);
  const steps = plainSteps(a.toTypedArray(), b.toTypedArray(), plainOut, n);

  const oursMs = await bestTime([() => a.matmul(b, { out })], (done) => report(done / 2));
  const plainMs = await bestTime(steps, (done) => report((1 + done) / 2));

  if (!out.allClose(Tensor.from(plainOut, { shape: [n, n] }), { rtol: 1e-4 }))
    throw new Error(`The two products differ at size ${n}.`);
  const gflops = (ms) => (2 * n ** 3) / ms / 1e6;
  return { ours: gflops(oursMs), plain: gflops(plainMs) };
}
