// The layers of transformers, and the rewrites that find them where they are written out.
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { assertSame, buildModels, itMatchesRuntime } from './support.mjs';

const normals = (shapes) => () =>
  Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, Tensor.randn(shape)]));

const scalars = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = Constant<value = float {${value}}>()`)
    .join('\n');

/** A case from the shapes of its inputs and weights, whose outputs are `y` and any that `more` names. */
const written = (name, inputs, body, ops, { weights = {}, more = '', ...rest } = {}) => ({
  name,
  opset: 17,
  graph: `(${Object.entries(inputs).map(([input, shape]) => `float[${shape}] ${input}`)})
    => (float[] y ${more && `, float[] ${more}`}) { ${body} }`,
  feeds: normals(inputs),
  weights: normals(weights),
  ops,
  ...rest,
});

describe('gated activations', () => {
  const numbers = scalars({
    one: 1,
    half: 0.5,
    two: 2,
    three: 3,
    root: Math.SQRT2,
    slope: 0.7978846,
  });
  const gated = (name, body, ops, rest) =>
    written(name, { x: [3, 7] }, `${numbers} ${body}`, ops, rest);
  const erf = 'u = Div(x, root) e = Erf(u) g = Add(one, e)';
  const tanh = (cube, factor = 0.044715) => `${scalars({ factor })} ${cube} c = Mul(factor, cube)
    s = Add(x, c) u = Mul(s, slope) t = Tanh(u) g = Add(t, one) h = Mul(x, half) y = Mul(h, g)`;
  itMatchesRuntime([
    gated('halved last', `${erf} p = Mul(x, g) y = Mul(p, half)`, ['Gelu']),
    gated('with the gate halved', `${erf} p = Div(g, two) y = Mul(p, x)`, ['Gelu']),
    gated('by tanh of a power', tanh('cube = Pow(x, three)'), ['Gelu']),
    gated('by tanh of products', tanh('q = Mul(x, x) cube = Mul(x, q)'), ['Gelu']),
    gated('SiLU', 'g = Sigmoid(x) y = Mul(g, x)', ['Swish']),
    gated('another cubic is left', tanh('cube = Pow(x, three)', 0.045)),
    gated('the gate of another value is left', `${erf} p = Mul(u, g) y = Mul(p, half)`),
    gated('a gate that is an output', `${erf} p = Mul(x, g) y = Mul(p, half)`, null, { more: 'e' }),
    gated(
      'a constant that adds axes',
      `${erf} wide = Constant<value = float[1,1,1] {0.5}>() p = Mul(x, g) y = Mul(p, wide)`,
    ),
    ...['Gelu(x)', 'BiasGelu(x, b)', 'FastGelu(x)', 'FastGelu(x, b)', 'QuickGelu(x)'].map((call) =>
      written(call, { x: [2, 3, 8], b: [8] }, `y = com.microsoft.${call}`),
    ),
  ]);
});

describe('norms', () => {
  const numbers = scalars({ two: 2, eps: 0.001, power: -0.5, one: 1 });
  const norm = (name, body, ops, rest) =>
    written(name, { x: [2, 6, 6] }, `${numbers} ${body}`, ops, {
      weights: { w: [6], b: [6], column: [6, 1], wide: [3, 1, 1, 6] },
      ...rest,
    });
  const centred = (axes, second = axes) => `m = ReduceMean<axes = [${axes}]>(x) d = Sub(x, m)
    q = Pow(d, two) v = ReduceMean<axes = [${second}]>(q) s = Add(v, eps) r = Sqrt(s) n = Div(d, r)`;
  const affine = (scale, bias) => `p = Mul(${scale}, n) y = Add(p, ${bias})`;
  const squares = 'q = Mul(x, x) v = ReduceMean<axes = [2]>(q) s = Add(eps, v)';
  const layer = ['LayerNormalization'];
  const rms = ['RMSNormalization'];
  itMatchesRuntime([
    norm('a layer norm', `${centred(-1)} ${affine('w', 'b')}`, layer),
    norm('with a bias alone', `${centred(-1)} y = Add(b, n)`, layer),
    norm('scaled after its bias', `${centred(-1)} p = Add(b, n) y = Mul(p, w)`, [...layer, 'Mul']),
    norm('on another axis', `${centred(1)} ${affine('w', 'column')}`, layer),
    norm('on two axes', `${centred([1, 2])} ${affine('w', 'b')}`, layer),
    norm('with other broadcasts', `${centred(-1)} ${affine('column', 'wide')}`, layer),
    norm('with a mean and a variance on different axes', `${centred(1, 2)} ${affine('w', 'b')}`),
    norm('that is an output unscaled', `${centred(-1)} ${affine('w', 'b')}`, null, { more: 'n' }),
    norm('an RMS norm', `${squares} r = Sqrt(s) f = Div(one, r) n = Mul(x, f) y = Mul(w, n)`, rms),
    norm('by a power', `${squares} f = Pow(s, power) n = Mul(f, x) ${affine('w', 'b')}`, rms),
    norm('a missing root is left', `${squares} y = Div(x, s)`),
    norm(
      'a mean that drops its axis is left',
      `q = Mul(w, x) k = Mul(q, q)
      all = ReduceMean<axes = [0], keepdims = 0>(k) s = Add(all, eps) r = Sqrt(s) y = Div(q, r)`,
    ),
    norm(
      'with its axes as an input',
      `axes = Constant<value = int64[1] {-1}>() q = Pow(x, two) v = ReduceMean(q, axes)
        s = Add(v, eps) r = Sqrt(s) f = Reciprocal(r) y = Mul(x, f)`,
      rms,
      { opset: 18 },
    ),
    ...[
      'SkipLayerNormalization(x, x, w, b, w)',
      'SkipSimplifiedLayerNormalization(x, x, w, b)',
    ].map((call) => norm(call, `y, "", "", sum = com.microsoft.${call}`, null, { more: 'sum' })),
    norm('SimplifiedLayerNormalization', 'y = SimplifiedLayerNormalization(x, w)'),
  ]);
});

describe('attention that is written out', () => {
  const numbers = scalars({ root: 2.5, zero: 0, least: -3.4028234e38, low: -5, one: 1 });
  const heads = { q: [2, 3, 5, 8], k: [2, 3, 8, 6], v: [2, 3, 6, 4] };
  const attends = (name, body, ops, inputs, rest) =>
    written(name, { ...heads, ...inputs }, `${numbers} ${body}`, ops, rest);
  const scores = 's = MatMul(q, k) t = Div(s, root)';
  const end = 'p = Softmax<axis = -1>(u) y = MatMul(p, v)';
  const added = `${scores} u = Add(m, t) ${end}`;
  const shape = (name, sizes) => `${name} = Constant<value = int64[${sizes.length}] {${sizes}}>()`;
  const hidden = 'never = Log(zero) hides = Greater(m, zero) bias = Where(hides, never, zero)';
  const fused = ['Attention'];
  const padding = { m: [2, 1, 1, 6] };
  itMatchesRuntime([
    attends('with an added mask', added, fused, padding),
    attends('with a bias and a mask', `${scores} b = Add(t, c) u = Add(b, m) ${end}`, fused, {
      ...padding,
      c: [1, 3, 5, 6],
    }),
    attends(
      'with scaled operands',
      `a = Mul(root, q) b = Div(k, low) u = MatMul(a, b) ${end}`,
      fused,
    ),
    attends('on matrices', added, fused, { q: [5, 8], k: [8, 6], v: [6, 4], m: [6] }),
    attends(
      'with heads in the batch',
      `${shape('split', [2, -1, 5, 6])} ${shape('joined', [6, 5, 6])} s = MatMul(q, k)
        a = Reshape(s, split) b = Add(a, m) c = Max(b, least) u = Reshape(c, joined)
        p = Softmax<axis = 2>(u) e = Reshape(p, split) f = Reshape(e, joined) y = MatMul(f, v)`,
      fused,
      { q: [6, 5, 8], k: [6, 8, 6], v: [6, 6, 4], ...padding },
    ),
    attends(
      'with a mask that is expanded to the scores',
      `s = MatMul(q, k) size = Shape(s) hides = Greater(m, zero) all = Expand(hides, size)
        u = Where(all, least, s) ${end}`,
      ['ShapeOfProduct', 'Greater', 'Expand', 'Attention'],
      padding,
    ),
    attends(
      'with queries that see nothing, and get zeros',
      `${hidden} ${scores} u = Add(t, bias) p = Softmax(u) n = IsNaN(p) c = Where(n, zero, p)
        y = MatMul(c, v)`,
      ['Greater', 'Where', 'Attention'],
      { m: [2, 3, 5, 1] },
    ),
    attends('or NaN', `${hidden} ${scores} u = Add(t, bias) ${end}`, null, { m: [2, 3, 5, 1] }),
    attends(
      'with a mild fill',
      `${scores} c = Less(m, zero) u = Where(c, t, low) ${end}`,
      null,
      padding,
    ),
    attends(
      'scaled after its mask',
      `${scores} a = Add(t, m) u = Mul(a, root) ${end}`,
      null,
      padding,
    ),
    attends('with a factor for each key', `${scores} u = Mul(t, m) ${end}`, null, padding),
    attends('with a mask that adds an axis', added, null, { m: [2, 1, 1, 1, 6] }),
    attends('with keys that broadcast', added, null, { ...padding, k: [1, 3, 8, 6] }),
    attends('with values that broadcast', added, null, { ...padding, v: [6, 4] }),
    attends('with its scores as an output', added, null, padding, { more: 'u' }),
    attends('with its weights as an output', added, fused, padding, { more: 'p' }),
    attends(
      'with weights that broadcast as an output',
      added,
      null,
      { ...padding, v: [6, 4] },
      { more: 'p' },
    ),
    ...[1, 35].map((queries) =>
      attends(
        `with the weights of ${queries} by many keys as an output`,
        `${shape('split', [1, 2, -1, 170])} ${shape('joined', [2, -1, 170])} u = MatMul(q, k) p = Softmax(u)
          e = Reshape(p, split) f = Reshape(e, joined) y = MatMul(f, v)`,
        fused,
        { q: [2, queries, 8], k: [2, 8, 170], v: [2, 170, 8] },
        { more: 'e' },
      ),
    ),
    attends(
      'with weights that are read before the end',
      `${scores} p = Softmax(t) n = Neg(p) y = MatMul(p, v)`,
      null,
      {},
      { more: 'n' },
    ),
    attends('along the queries', `${scores} p = Softmax<axis = 2>(t) y = MatMul(p, v)`),
    attends(
      'over all later axes',
      `${scores} p = Softmax(t) y = MatMul(p, v)`,
      null,
      {},
      { opset: 11 },
    ),
    attends(
      'with rows cut anew',
      `${shape('cut', [2, 3, 6, 5])} ${scores} u = Reshape(t, cut) ${end}`,
      null,
      {
        v: [2, 3, 5, 4],
      },
    ),
    attends('with many queries', added, fused, { ...padding, q: [2, 3, 130, 8] }),
  ]);

  it('gives any one of its outputs, and sees a mask change between runs', () => {
    const both = attends('', added, fused, padding, { more: 'p' });
    const [{ bytes, feeds, results }] = buildModels([both]);
    const model = readModel(bytes);
    const m = Tensor.zeros(padding.m);
    model.run({ ...feeds[0], m });
    m.assign(feeds[0].m);
    for (const [i, name] of ['y', 'p'].entries()) {
      const found = model.run({ ...feeds[0], m }, { outputs: [name] })[name];
      assertSame(found, results[0][i], { rtol: 2e-5, atol: 2e-5 }, name);
    }
  });
});

describe('products with a constant', () => {
  const weights = { w: [40, 21], b: [21], turned: [21, 40], narrow: [40, 3], column: [7, 1] };
  const layer = (name, body, ops, inputs, rest) =>
    written(name, { x: [7, 40], ...inputs }, body, ops, { weights, ...rest });
  const biased = 'p = MatMul(x, w) s = Add(b, p)';
  const fused = ['Linear'];
  itMatchesRuntime([
    ...['Relu', 'Sigmoid', 'Tanh', 'Gelu', 'Gelu<approximate = "tanh">'].map((op) =>
      layer(`with a bias and ${op}`, `${biased} y = ${op}(s)`, fused, {}, { opset: 20 }),
    ),
    layer('with a residual', `${biased} a = Relu(s) y = Add(r, a)`, fused, { r: [7, 21] }),
    layer('with a residual that adds an axis', `${biased} y = Add(s, r)`, fused, { r: [2, 7, 21] }),
    layer('with a bias after the activation', 'p = MatMul(x, w) a = Relu(p) y = Add(a, b)', fused),
    layer('with a term for each row', 'p = MatMul(x, w) s = Add(p, column) y = Relu(s)'),
    layer('with two activations', `${biased} a = Tanh(s) y = Sigmoid(a)`, ['Linear', 'Sigmoid']),
    layer('with its sum as an output', `${biased} y = Relu(s)`, null, {}, { more: 's' }),
    layer('of one row', `${biased} y = Relu(s)`, fused, { x: [1, 40] }),
    layer('of many rows', `${biased} y = Relu(s)`, fused, { x: [3, 31, 40] }),
    layer('of a vector', `${biased} y = Relu(s)`, fused, { x: [40] }),
    layer('of no rows', `${biased} y = Relu(s)`, fused, { x: [0, 40] }),
    layer('with few outputs', 'p = MatMul(x, narrow) y = Relu(p)', fused),
    layer('as Gemm', 'p = Gemm<transB = 1>(x, turned, b) y = Relu(p)', fused),
    layer('as a scaled Gemm', 'y = Gemm<alpha = 2.0>(x, w, b)', ['Gemm']),
    layer('that two layers share', 'p = MatMul(x, w) n = Relu(x) q = MatMul(n, w) y = Mul(p, q)'),
    layer('that is read both ways round', 'p = MatMul(x, w) y = Gemm<transB = 1>(p, w)'),
    layer('that is a transposed table', 't = Transpose(turned) y = MatMul(x, t)', fused),
  ]);
});
