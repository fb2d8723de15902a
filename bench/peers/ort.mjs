import { fromHalfBits, toHalfBits } from '../harness/halves.mjs';
import { dtypeIn, inEachMode, setupsFor } from '../harness/setups.mjs';
import {
  constant,
  dataTypeOf,
  encodeModel,
  floatConstant,
  fusedNode,
  node,
} from './onnx-model.mjs';

const DTYPES = {
  fp64: 'float64',
  fp32: 'float32',
  fp16: 'float16',
  bool: 'bool',
  int32: 'int32',
  int8: 'int8',
};

// Each op is a graph from the operands "a", "b" and "c" to the result "y".
const opsOf = ({ inputs, options: { axis, dtype, k, shape, stride, padding, groups } = {} }) => ({
  add: () => [node('Add', ['a', 'b'], 'y')],
  stridedAdd: () => [
    constant('zero', [0]),
    constant('end', inputs[0].shape),
    constant('step', [2]),
    node('Slice', ['a', 'zero', 'end', 'zero', 'step'], 'stepped'),
    node('Add', ['stepped', 'b'], 'y'),
  ],
  less: () => [node('Less', ['a', 'b'], 'y')],
  where: () => [node('Where', ['a', 'b', 'c'], 'y')],
  cast: () => [node('Cast', ['a'], 'y', { to: dataTypeOf(dtype) })],
  exp: () => [node('Exp', ['a'], 'y')],
  log: () => [node('Log', ['a'], 'y')],
  tanh: () => [node('Tanh', ['a'], 'y')],
  sum: () =>
    axis === undefined
      ? [node('ReduceSum', ['a'], 'y')]
      : [constant('axes', [axis]), node('ReduceSum', ['a', 'axes'], 'y')],
  max: () => [node('ReduceMax', ['a'], 'y', axis === undefined ? {} : { axes: [axis] })],
  argmax: () => [node('ArgMax', ['a'], 'y', { axis: axis ?? 0 })],
  cumsum: () => [constant('axis', 0), node('CumSum', ['a', 'axis'], 'y')],
  transposingCopy: () => [node('Transpose', ['a'], 'y')],
  concat: () => [node('Concat', ['a', 'b'], 'y', { axis: 0 })],
  take: {
    Gather: () => [node('Gather', ['b', 'a'], 'y')],
    GatherElements: () => [node('GatherElements', ['b', 'a'], 'y')],
  },
  sort: {
    'topk of all': () => [
      constant('k', inputs[0].shape),
      node('TopK', ['a', 'k'], ['y', 'indices'], { largest: 0 }),
    ],
  },
  topk: () => [constant('k', [k]), node('TopK', ['a', 'k'], ['y', 'indices'])],
  randn: () => [node('RandomNormal', [], 'y', { shape })],
  matmul: () => [node('MatMul', ['a', 'b'], 'y')],
  matmulTransposedA: () => [node('Gemm', ['a', 'b'], 'y', { transA: 1 })],
  matmulTransposedB: () => [node('Gemm', ['a', 'b'], 'y', { transB: 1 })],
  softmax: () => [node('Softmax', ['a'], 'y')],
  layerNorm: () => [node('LayerNormalization', ['a', 'b', 'c'], 'y')],
  gelu: () => [fusedNode('Gelu', ['a'], 'y')],
  attention: {
    matmuls: () => [
      floatConstant('scale', inputs[0].shape[3] ** -0.5),
      node('Transpose', ['b'], 'keys', { perm: [0, 1, 3, 2] }),
      node('MatMul', ['a', 'keys'], 'products'),
      node('Mul', ['products', 'scale'], 'scores'),
      node('Softmax', ['scores'], 'weights'),
      node('MatMul', ['weights', 'c'], 'y'),
    ],
    MultiHeadAttention() {
      const [batch, heads, length, dim] = inputs[0].shape;
      return [
        constant('joined', [batch, length, heads * dim]),
        constant('apart', [batch, length, heads, dim]),
        node('Transpose', ['a'], 'turned', { perm: [0, 2, 1, 3] }),
        node('Reshape', ['turned', 'joined'], 'queries'),
        fusedNode('MultiHeadAttention', ['queries', 'b', 'c'], 'attended', { num_heads: heads }),
        node('Reshape', ['attended', 'apart'], 'heads'),
        node('Transpose', ['heads'], 'y', { perm: [0, 2, 1, 3] }),
      ];
    },
  },
  conv2d: () => [
    node('Conv', ['a', 'b', 'c'], 'y', {
      strides: [stride, stride],
      pads: Array(4).fill(padding),
      group: groups,
    }),
  ],
});

// Halves cross as their bits, and come back so on a host with no Float16Array.
const toStored = ({ dtype, values }) => (dtype === 'fp16' ? toHalfBits(values) : values);
const valuesOf = ({ data }) => (data instanceof Uint16Array ? fromHalfBits(data) : data);

const modesOf = ({ op, inputs }) =>
  inputs.length > 1 && op !== 'attention' ? ['constant weights', 'fed weights'] : ['fed'];

const SESSION = {
  executionProviders: ['wasm'],
  graphOptimizationLevel: 'all',
  // Off by default in the web build; they spare it an allocation on each run.
  enableCpuMemArena: true,
  enableMemPattern: true,
  logSeverityLevel: 4,
};

export async function start(threads) {
  // The browser's default entry would bring the larger build made for WebGPU.
  const ort = await (globalThis.document
    ? import('onnxruntime-web/wasm')
    : import('onnxruntime-web'));
  if (globalThis.document) ort.env.wasm.wasmPaths = '/modules/onnxruntime-web/dist/';
  ort.env.wasm.numThreads = threads;
  ort.env.logLevel = 'fatal';
  return ort;
}

/** Gives `embed(ids)`. The model ends before the mean and the scaling. */
export async function openMiniLm(model, threads) {
  const ort = await start(threads);
  const session = await ort.InferenceSession.create(model, SESSION);
  return async (ids) => {
    const feed = (value) => new ort.Tensor(BigInt64Array.from(ids, value), [1, ids.length]);
    const feeds = {
      input_ids: feed(BigInt),
      attention_mask: feed(() => 1n),
      token_type_ids: feed(() => 0n),
    };
    const { data, dims } = (await session.run(feeds)).last_hidden_state;
    const sums = new Float32Array(dims[2]);
    for (let at = 0; at < data.length; at += sums.length)
      for (let i = 0; i < sums.length; i++) sums[i] += data[at + i];
    const norm = Math.hypot(...sums);
    return sums.map((sum) => sum / norm);
  };
}

export async function load(threads) {
  const ort = await start(threads);

  async function prepare(graph, operands, mode) {
    const named = operands.map((operand, index) => ({
      ...operand,
      values: toStored(operand),
      name: 'abc'[index],
    }));
    // Constant weights are packed once, when the session is made, and never copied in again.
    const fedCount = mode === 'constant weights' ? 1 : named.length;
    const inputs = named.slice(0, fedCount);
    const model = encodeModel({ nodes: graph(), inputs, constants: named.slice(fedCount) });
    const session = await ort.InferenceSession.create(model, SESSION);
    const feeds = Object.fromEntries(
      inputs.map(({ name, dtype, values, shape }) => [
        name,
        new ort.Tensor(dtypeIn(DTYPES, dtype), values, shape),
      ]),
    );
    return {
      step: async () => (await session.run(feeds)).y.dispose(),
      read: async () => valuesOf((await session.run(feeds)).y),
      release: () => session.release(),
    };
  }

  return {
    setups: (row) =>
      inEachMode(modesOf(row), (mode) =>
        setupsFor(opsOf(row), row, (graph, inputs) => prepare(graph, inputs, mode)),
      ),
  };
}
