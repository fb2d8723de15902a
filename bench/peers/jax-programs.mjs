// The programs of ../programs.mjs for jax-js's `jit`. A call consumes its operands, hence each `ref`.
import * as jax from '@jax-js/jax';
import { CONSTANTS } from '../programs.mjs';

const { SOFTENING, COEFFICIENTS, CLUSTERS, RATE, VOLATILITY, ESCAPE_STEPS } = CONSTANTS;
const { numpy: np, lax, nn } = jax;

const PROGRAMS = {
  // Its arrays cannot be written to, so the border is joined on.
  stencil(u) {
    const n = u.shape[0];
    const part = (rows, cols) => u.ref.slice(rows, cols);
    const inner = [1, n - 1];
    const around = part([0, n - 2], inner)
      .add(part([2, n], inner))
      .add(part(inner, [0, n - 2]))
      .add(part(inner, [2, n]));
    const rows = np.concatenate(
      [part(inner, [0, 1]), around.mul(0.25), part(inner, [n - 1, n])],
      1,
    );
    return np.concatenate([part([0, 1], []), rows, u.slice([n - 1, n], [])]);
  },
  'n-body'(at, mass) {
    const apart = at.ref.reshape([1, -1, 3]).sub(at.reshape([-1, 1, 3]));
    const square = np.square(apart.ref).sum(-1).add(SOFTENING);
    const pull = mass.div(np.sqrt(square.ref).mul(square));
    return apart.mul(pull.reshape([...pull.shape, 1])).sum(1);
  },
  'k-means'(points, centres) {
    const distances = np.square(points.ref.reshape([-1, 1, 4]).sub(centres)).sum(-1);
    const members = nn.oneHot(np.argmin(distances, 1), CLUSTERS).astype('float32');
    const counts = np.maximum(members.ref.sum(0), 1).reshape([-1, 1]);
    return np.matmul(members.transpose(), points).div(counts);
  },
  polynomial: (x) =>
    COEFFICIENTS.slice(2).reduce(
      (y, coefficient) => y.mul(x.ref).add(coefficient),
      x.ref.mul(COEFFICIENTS[0]).add(COEFFICIENTS[1]),
    ),
  'RGB to grey'(image) {
    const channel = (index) => image.ref.slice([], [], index);
    return channel(0).mul(0.299).add(channel(1).mul(0.587)).add(channel(2).mul(0.114));
  },
  'Black–Scholes'(price, strike, years) {
    const below = (x) => lax.erf(x.mul(Math.SQRT1_2)).add(1).mul(0.5);
    const spread = np.sqrt(years.ref).mul(VOLATILITY);
    const drift = years.ref.mul(RATE + VOLATILITY ** 2 / 2);
    const d = np.log(price.ref.div(strike.ref)).add(drift).div(spread.ref);
    const discounted = strike.mul(np.exp(years.mul(-RATE)));
    return price.mul(below(d.ref)).sub(discounted.mul(below(d.sub(spread))));
  },
  Mandelbrot(across, down) {
    let count = np.zeros([down.size, across.size]);
    const [re, im] = [across.mul(2.5).sub(2), down.mul(2.4).sub(1.2)];
    let [x, y] = [re.ref, im.ref];
    for (let step = 0; step < ESCAPE_STEPS; step++) {
      const [xx, yy] = [np.square(x.ref), np.square(y.ref)];
      count = count.add(np.lessEqual(xx.ref.add(yy.ref), 4));
      [x, y] = [xx.sub(yy).add(re.ref), x.mul(2).mul(y).add(im.ref)];
    }
    return count;
  },
};

/** Gives the result's values, and a function that runs the program once more. */
export async function prepare(name, inputs) {
  await jax.init('wasm');
  jax.defaultDevice('wasm');
  const arrays = inputs.map(({ values, shape }) => np.array(values, { shape }));
  const compiled = jax.jit(PROGRAMS[name]);
  const run = () => compiled(...arrays.map((array) => array.ref));
  return {
    values: await run().data(),
    step: async () => (await run().blockUntilReady()).dispose(),
  };
}
