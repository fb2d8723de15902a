// The networks of the suite `training`, written once over the layers that each library provides.
// Parameters have PyTorch's shapes, and `keep` marks a tensor that is used again, for jax-js.

export const ADAM = { learningRate: 1e-3, beta1: 0.9, beta2: 0.999, eps: 1e-8 };
export const CLASSES = 10;

const dense = (from, to) => [[to, from], [to]];
const filters = (from, to) => [[to, from, 3, 3], [to]];
const scales = (width) => [[width], [width]];

function mlp(rows, ...widths) {
  return {
    name: `MLP ${[...widths, CLASSES].join('-')} on ${rows} rows`,
    input: [rows, widths[0]],
    layers: widths.map((from, i) => dense(from, widths[i + 1] ?? CLASSES)),
    logits: ({ linear }, layers, x) =>
      layers.reduce((y, layer, i) => linear(y, layer, i + 1 < layers.length && 'relu'), x),
  };
}

function cnn(images, side) {
  return {
    name: `CNN 1-8-16 on ${images} images of ${side}×${side}`,
    input: [images, 1, side, side],
    layers: [filters(1, 8), filters(8, 16), dense(16 * (side / 4) ** 2, CLASSES)],
    logits: ({ convReluPool, flatten, linear }, [first, second, last], x) =>
      linear(flatten(convReluPool(convReluPool(x, first), second)), last),
  };
}

function transformer(texts, tokens, width, heads) {
  const square = dense(width, width);
  return {
    name: `transformer block of ${width} on ${texts}×${tokens} tokens`,
    input: [texts, tokens, width],
    layers: [
      ...[scales(width), square, square, square, square],
      ...[scales(width), dense(width, 4 * width), dense(4 * width, width), dense(width, CLASSES)],
    ],
    logits({ linear, layerNorm, attention, add, mean, keep }, layers, x) {
      const [firstNorm, query, key, value, mix, secondNorm, up, down, last] = layers;
      const normal = layerNorm(keep(x), firstNorm);
      const [q, k] = [query, key].map((layer) => linear(keep(normal), layer));
      const mixed = add(x, linear(attention(q, k, linear(normal, value), heads), mix));
      const hidden = linear(layerNorm(keep(mixed), secondNorm), up, 'gelu');
      return linear(mean(add(mixed, linear(hidden, down)), 1), last);
    },
  };
}

export const NETWORKS = [
  mlp(32, 64, 32),
  mlp(96, 600, 192),
  mlp(128, 784, 512, 512),
  cnn(32, 28),
  transformer(8, 64, 128, 4),
];
