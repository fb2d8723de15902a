import { dtypeIn, inEachMode, setupsFor } from '../harness/setups.mjs';
import { numpyCalls } from '../numpy-calls.mjs';

// Its float16 is for WebGPU only.
const DTYPES = { fp64: 'float64', fp32: 'float32', int32: 'int32', bool: 'bool' };

const opsOf = (
  { numpy: np, lax, nn, random },
  { axis, dtype, k, shape, stride, padding, groups } = {},
) => ({
  add: (a, b) => np.add(a, b),
  stridedAdd: (a, b) => np.add(a.reshape([-1, 2]).slice([], 0), b),
  less: (a, b) => np.less(a, b),
  where: (mask, a, b) => np.where(mask, a, b),
  cast: (a) => a.astype(dtypeIn(DTYPES, dtype)),
  exp: (a) => np.exp(a),
  log: (a) => np.log(a),
  tanh: (a) => np.tanh(a),
  sum: (a) => np.sum(a, axis),
  max: (a) => np.max(a, axis),
  argmax: (a) => np.argmax(a, axis),
  cumsum: (a) => np.cumsum(a),
  // A transpose alone stays a view, and there is no call that only copies.
  transposingCopy: (a) => a.transpose().mul(1),
  concat: (a, b) => np.concatenate([a, b]),
  take: (indices, a) => np.take(a, indices, 0),
  sort: (a) => np.sort(a),
  topk(a) {
    const [values, indices] = lax.topK(a, k);
    indices.dispose();
    return values;
  },
  randn: (key) => random.normal(key, shape),
  matmul: (a, b) => np.matmul(a, b),
  matmulTransposedA: (a, b) => np.matmul(a.transpose(), b),
  matmulTransposedB: (a, b) => np.matmul(a, b.transpose()),
  softmax: (x) => nn.softmax(x),
  layerNorm: (x, weight, bias) => nn.standardize(x, -1, { epsilon: 1e-5 }).mul(weight).add(bias),
  gelu: (x) => nn.gelu(x, { approximate: false }),
  attention: (q, k, v) =>
    np.matmul(nn.softmax(np.matmul(q.mul(q.shape[3] ** -0.5), k.transpose([0, 1, 3, 2]))), v),
  conv2d: (x, weight, bias) =>
    lax
      .convGeneralDilated(x, weight, [stride, stride], Array(2).fill([padding, padding]), {
        featureGroupCount: groups,
      })
      .add(bias.reshape([-1, 1, 1])),
});

// It has no QR.
const linalgOf = (linalg) => ({
  solve: (a, b) => [linalg.solve(a, b)],
  inv: (a) => [linalg.inv(a)],
  cholesky: (a) => [linalg.cholesky(a, { symmetrizeInput: false })],
  eigh: (a) => linalg.eigh(a, { symmetrizeInput: false }),
  svd: (a) => linalg.svd(a),
});

export async function load() {
  const jax = await import('@jax-js/jax');
  await jax.init('wasm');
  jax.defaultDevice('wasm');

  function prepare(call, inputs, mode, { op, entry }) {
    const arrays = inputs.map(({ values, shape, dtype }) =>
      jax.numpy.array(dtype === 'bool' ? Int32Array.from(values) : values, {
        shape,
        dtype: dtypeIn(DTYPES, dtype),
      }),
    );
    if (op === 'randn') arrays.push(jax.random.key(0));
    const run = mode === 'jit' ? jax.jit(call) : call;
    // A call consumes its arguments, so each takes a new reference.
    const compute = () => run(...arrays.map((array) => array.ref));
    function release() {
      for (const array of arrays) array.dispose();
      run.dispose?.();
    }
    if (entry) {
      return {
        async step() {
          for (const part of compute()) (await part.blockUntilReady()).dispose();
        },
        read: () => Promise.all(compute().map((part) => part.data())),
        release,
      };
    }
    return {
      // Results are lazy: this runs the kernels without copying the elements out.
      step: async () => (await compute().blockUntilReady()).dispose(),
      read: () => compute().data(),
      release,
    };
  }

  return {
    setups: (row) =>
      inEachMode(['eager', 'jit'], (mode) =>
        setupsFor(
          {
            ...opsOf(jax, row.options),
            ...numpyCalls(jax.numpy, row.options),
            ...linalgOf(jax.numpy.linalg),
          },
          row,
          (call, inputs) => prepare(call, inputs, mode, row),
        ),
      ),
  };
}
