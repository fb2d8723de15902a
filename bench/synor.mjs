// Our adapter. It lives outside peers/ so that the package's own name resolves to this checkout.
import { bind, fields, inParts, setupsFor } from './harness/setups.mjs';
import { numpyCalls } from './numpy-calls.mjs';

const opsOf = (Tensor, { axis, dtype, k, shape } = {}) => ({
  add: (a, b) => a.add(b),
  stridedAdd: (a, b) => a.slice('::2').add(b),
  less: (a, b) => a.lt(b),
  where: (mask, a, b) => Tensor.where(mask, a, b),
  cast: (a) => a.to(dtype),
  exp: (a) => a.exp(),
  log: (a) => a.log(),
  tanh: (a) => a.tanh(),
  sum: (a) => a.sum(axis),
  max: (a) => a.max(axis),
  argmax: (a) => a.argmax(axis),
  cumsum: (a) => a.cumsum(),
  transposingCopy: (a) => a.T.contiguous(),
  concat: (a, b) => Tensor.concat([a, b]),
  take: (indices, a) => a.take(indices),
  sort: (a) => a.sort(),
  topk(a) {
    const { values, indices } = a.topk(k);
    indices.dispose();
    return values;
  },
  randn: () => Tensor.randn(shape),
  matmul: (a, b) => a.matmul(b),
  matmulTransposedA: (a, b) => a.T.matmul(b),
  matmulTransposedB: (a, b) => a.matmul(b.T),
});

const layersOf = (nn, options) => ({
  softmax: (x) => nn.softmax(x),
  layerNorm: (x, weight, bias) => nn.layerNorm(x, weight, bias),
  gelu: (x) => nn.gelu(x),
  attention: (q, k, v) => nn.attention(q, k, v),
  conv2d: (x, weight, bias) => nn.conv2d(x, weight, bias, options),
});

const linalgOf = (linalg) => ({
  solve: (a, b) => [linalg.solve(a, b)],
  inv: (a) => [linalg.inv(a)],
  cholesky: (a) => [linalg.cholesky(a)],
  qr: (a) => fields(linalg.qr(a), 'Q', 'R'),
  eigh: (a) => fields(linalg.eigh(a), 'eigenvalues', 'eigenvectors'),
  svd: (a) => fields(linalg.svd(a), 'U', 'S', 'Vh'),
});

const transformsOf = (fft) => ({
  fft: (x) => [fft.fft(x)],
  rfft: (x) => [fft.rfft(x)],
  fft2: (x) => [fft.fft2(x)],
  rfft2: (x) => [fft.rfft2(x)],
});

const PARTED = {
  linalg: async () => linalgOf(await import('synor-tensor/linalg')),
  fft: async () => transformsOf(await import('synor-tensor/fft')),
};

function countsOf({ counts, edges }) {
  edges.dispose();
  return counts;
}

export async function load(threads) {
  const { Tensor, engineInfo } = await import('synor-tensor');
  if (threads > 1) {
    const { reason } = await (await import('synor-tensor/threads')).useThreads(threads);
    if (reason) throw new Error(reason);
  }

  function prepare(call, inputs, { neverDispose, entry }) {
    const tensors = inputs.map(({ values, dtype, shape }) =>
      Tensor.from(values, dtype, { shape, copy: true }),
    );
    const compute = bind(call, tensors);
    function release() {
      for (const tensor of tensors) tensor.dispose();
    }
    if (entry) return { ...inParts(compute, (part) => part.toTypedArray()), release };
    return {
      step: neverDispose ? () => void compute() : () => compute().dispose(),
      read() {
        const result = compute();
        const values = result.toTypedArray();
        result.dispose();
        return values;
      },
      release,
    };
  }

  return {
    details: engineInfo().relaxedSimd ? 'relaxed SIMD' : 'SIMD128',
    async setups(row) {
      let ops = row.entry ? await PARTED[row.entry]() : opsOf(Tensor, row.options);
      // Only for the rows that need it, so that it stays out of the time to a first result.
      if (!ops[row.op]) ops = layersOf(await import('synor-tensor/nn'), row.options);
      if (!ops[row.op]) ops = numpyCalls(await import('synor-tensor/numpy'), row.options, countsOf);
      return setupsFor(ops, row, (call, inputs) => prepare(call, inputs, row));
    },
  };
}
