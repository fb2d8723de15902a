import { bind, dtypeIn, fields, inParts, setupsFor } from '../harness/setups.mjs';
import { numpyCalls } from '../numpy-calls.mjs';

const DTYPES = {
  complex128: 'complex128',
  complex64: 'complex64',
  fp64: 'float64',
  fp32: 'float32',
  fp16: 'float16',
  bool: 'bool',
  int32: 'int32',
  int8: 'int8',
};

const FFT_HEAP_BYTES = 1.5 * 2 ** 30;

let random;

// Only the full entry has these, and no other row should pay for loading it.
async function loadRandom() {
  const { random: legacy } = await import('numpy-ts');
  return { legacy, generator: legacy.default_rng(0) };
}

function takeSetups(np) {
  let list;
  return {
    // The indices are a plain array here, made once.
    take(indices, a) {
      list ??= Array.from(indices.data);
      return np.take(a, list);
    },
    // Its only wasm kernel for this wants matrices.
    take_along_axis(indices, a) {
      const columns = [a, indices].map((array) => np.reshape(array, [array.size, 1]));
      const result = np.take_along_axis(...columns, 0);
      for (const column of columns) column.dispose();
      return result;
    },
  };
}

function opsOf(np, { axis, dtype, k, shape } = {}) {
  function withView(view, use, { copy }) {
    const operand = copy ? np.ascontiguousarray(view) : view;
    const result = use(operand);
    if (copy) operand.dispose();
    view.dispose();
    return result;
  }
  const withTransposed = (array, use, how) => withView(np.transpose(array), use, how);
  // It has no topk. This is the usual stand-in, and is spared finding the indices.
  function largest(array) {
    const parted = np.partition(array, array.size - k);
    const sorted = withView(parted.slice(`${-k}:`), np.sort, { copy: true });
    const result = withView(sorted.slice('::-1'), np.copy, { copy: false });
    parted.dispose();
    sorted.dispose();
    return result;
  }
  // Its wasm kernels take contiguous operands only, so a copy first may beat the view.
  const viewOrCopy = (call) => ({
    view: (a, b) => call(a, b, { copy: false }),
    'copy first': (a, b) => call(a, b, { copy: true }),
  });
  return {
    add: (a, b) => np.add(a, b),
    stridedAdd: viewOrCopy((a, b, how) => withView(a.slice('::2'), (v) => np.add(v, b), how)),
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
    transposingCopy: (a) => withTransposed(a, np.ascontiguousarray, { copy: false }),
    concat: (a, b) => np.concatenate([a, b]),
    take: takeSetups(np),
    sort: (a) => np.sort(a),
    topk: { partition: largest },
    // Both give fp64, the only dtype they have.
    randn: {
      legacy: () => random.legacy.randn(...shape),
      Generator: () => random.generator.standard_normal(shape),
    },
    softmax(x) {
      const top = np.max(x, -1, true);
      const shifted = np.subtract(x, top);
      const weights = np.exp(shifted);
      const total = np.sum(weights, -1, true);
      const result = np.divide(weights, total);
      for (const array of [top, shifted, weights, total]) array.dispose();
      return result;
    },
    matmul: (a, b) => np.matmul(a, b),
    matmulTransposedA: viewOrCopy((a, b, how) => withTransposed(a, (t) => np.matmul(t, b), how)),
    matmulTransposedB: viewOrCopy((a, b, how) => withTransposed(b, (t) => np.matmul(a, t), how)),
  };
}

const partedOpsOf = ({ linalg, fft }) => ({
  solve: (a, b) => [linalg.solve(a, b)],
  inv: (a) => [linalg.inv(a)],
  cholesky: (a) => [linalg.cholesky(a)],
  qr: (a) => fields(linalg.qr(a), 'q', 'r'),
  eigh: (a) => fields(linalg.eigh(a), 'w', 'v'),
  svd: (a) => fields(linalg.svd(a), 'u', 's', 'vt'),
  fft: (x) => [fft.fft(x)],
  rfft: (x) => [fft.rfft(x)],
  fft2: (x) => [fft.fft2(x)],
  rfft2: (x) => [fft.rfft2(x)],
});

function countsOf([counts, edges]) {
  edges.dispose();
  return counts;
}

export async function load() {
  // The core entry has the same kernels, loads less and does not wrap its results.
  const np = await import('numpy-ts/core');

  let isFirstRow = true;

  // A part may be a view.
  function valuesOf(part) {
    const copy = np.copy(part);
    const values = copy.data.slice();
    copy.dispose();
    return values;
  }

  async function prepare(call, inputs, { op, entry }) {
    if (op === 'randn') random ??= await loadRandom();
    const arrays = inputs.map(({ values, shape, dtype }) => {
      // `zeros` allocates in the wasm heap; wrapping our array would copy it in on every call.
      const array = np.zeros(shape, dtypeIn(DTYPES, dtype));
      array.data.set(values);
      return array;
    });
    const compute = bind(call, arrays);
    function release() {
      for (const array of arrays) array.dispose();
    }
    if (entry) return { ...inParts(compute, valuesOf), release };
    return {
      // A reduction over all axes gives a plain number.
      step: () => compute().dispose?.(),
      read() {
        const result = compute();
        if (typeof result !== 'object') return [result];
        const values = result.data.slice();
        result.dispose();
        return values;
      },
      release,
    };
  }

  // Its `solve` takes no batch, and a loop of our own may beat its others.
  async function prepareOneByOne(call, inputs, row) {
    const [count] = inputs[0].shape;
    const matrixAt =
      (at) =>
      ({ shape, dtype, values }) => {
        const size = values.length / count;
        return {
          shape: shape.slice(1),
          dtype,
          values: values.subarray(at * size, (at + 1) * size),
        };
      };
    const each = await Promise.all(
      Array.from({ length: count }, (_, at) => prepare(call, inputs.map(matrixAt(at)), row)),
    );
    return {
      step() {
        for (const { step } of each) step();
      },
      read() {
        const results = each.map(({ read }) => read());
        return results[0].map((_, part) => results.flatMap((parts) => Array.from(parts[part])));
      },
      release() {
        for (const { release } of each) release();
      },
    };
  }

  return {
    setups(row) {
      // Its transforms run out of the default heap, whose size is fixed by the first array.
      if (isFirstRow && row.entry === 'fft') np.configureWasm({ maxMemory: FFT_HEAP_BYTES });
      isFirstRow = false;
      const ops = {
        ...opsOf(np, row.options),
        ...numpyCalls(np, row.options, countsOf),
        ...partedOpsOf(np),
      };
      const setups = setupsFor(ops, row, (call, inputs) => prepare(call, inputs, row));
      if (row.entry === 'linalg' && row.inputs[0].shape.length > 2)
        setups['one by one'] = (inputs) => prepareOneByOne(ops[row.op], inputs, row);
      return setups;
    },
  };
}
