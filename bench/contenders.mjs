/**
 * Everyone in the race. An adapter's `load(threads)` imports its library and resolves to
 *
 *   details        what the library says of its own set-up, for the report
 *   setups(row)    { name: prepare }: each way to compute the row; the fastest is raced
 *
 * `prepare(inputs)` makes the inputs resident and gives
 *
 *   step()         computes the result and frees it; returns a promise only if it must
 *   read()         computes the result and gives its elements in row-major order; for
 *                  linear algebra and transforms, a list of those, one for each part of the result
 *   release()      frees the inputs
 *
 * Any of them throws, with the reason, when the library cannot do what is asked. One that
 * names a `suite` races only there.
 */
export const CONTENDERS = {
  synor: { package: 'synor-tensor', adapter: () => import('./synor.mjs') },
  tfjs: { package: '@tensorflow/tfjs-backend-wasm', adapter: () => import('./peers/tfjs.mjs') },
  ort: { package: 'onnxruntime-web', adapter: () => import('./peers/ort.mjs') },
  'numpy-ts': { package: 'numpy-ts', adapter: () => import('./peers/numpy-ts.mjs') },
  'jax-js': { package: '@jax-js/jax', adapter: () => import('./peers/jax-js.mjs') },
  'ml-matrix': {
    package: 'ml-matrix',
    suite: 'linalg',
    adapter: () => import('./peers/ml-matrix.mjs'),
  },
  'fft.js': { package: 'fft.js', suite: 'fft', adapter: () => import('./peers/fft-js.mjs') },
  pffft: {
    package: '@echogarden/pffft-wasm',
    suite: 'fft',
    adapter: () => import('./peers/pffft.mjs'),
  },
  // Only with --baseline. The `catch` lets a bundler pass while it has not been built.
  baseline: {
    adapter: () =>
      import('../build/baseline/bench/synor.mjs').catch((error) => Promise.reject(error)),
  },
};

export const OURS = 'synor';
