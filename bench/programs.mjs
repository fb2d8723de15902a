// Whole programs, each as people write it with tensors and as a hand-written loop.
// `shapes(n)` gives the inputs' shapes, `loop` writes to a reused `out`, and `ops` returns a tensor.
// `sizes` are run op by op, and `fusedSizes` under `compile`.
const SOFTENING = 0.01;
const COEFFICIENTS = [0.5, -1.25, 2, 0.75, -3, 1];
const CLUSTERS = 8;
const [RATE, VOLATILITY] = [0.03, 0.3];
const ESCAPE_STEPS = 30;

export const CONSTANTS = { SOFTENING, COEFFICIENTS, CLUSTERS, RATE, VOLATILITY, ESCAPE_STEPS };

// Abramowitz and Stegun's 26.2.17, which is good to 7.5e-8, as JavaScript has no erf.
function normalBelow(x) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series =
    t *
    (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = 0.3989422804 * Math.exp(-0.5 * x * x) * series;
  return x < 0 ? tail : 1 - tail;
}

export const PROGRAMS = {
  stencil: {
    sizes: [40, 512],
    fusedSizes: [32, 128, 512, 1024],
    label: (n) => `${n}×${n}`,
    shapes: (n) => [[n, n]],
    loop(n, [u], out) {
      out.set(u);
      for (let row = 1; row < n - 1; row++) {
        for (let i = row * n + 1, end = i + n - 2; i < end; i++)
          out[i] = 0.25 * (u[i - n] + u[i + n] + u[i - 1] + u[i + 1]);
      }
    },
    ops([u]) {
      const next = u.clone();
      const around = u
        .slice(':-2', '1:-1')
        .add(u.slice('2:', '1:-1'))
        .add(u.slice('1:-1', ':-2'))
        .add(u.slice('1:-1', '2:'));
      next.slice('1:-1', '1:-1').assign(around.mul(0.25));
      return next;
    },
  },

  'n-body': {
    sizes: [16, 400],
    fusedSizes: [400],
    label: (n) => `${n} bodies`,
    shapes: (n) => [[n, 3], [n]],
    loop(n, [at, mass], out) {
      for (let i = 0; i < n; i++) {
        let ax = 0;
        let ay = 0;
        let az = 0;
        for (let j = 0; j < n; j++) {
          const dx = at[3 * j] - at[3 * i];
          const dy = at[3 * j + 1] - at[3 * i + 1];
          const dz = at[3 * j + 2] - at[3 * i + 2];
          const square = dx * dx + dy * dy + dz * dz + SOFTENING;
          const pull = mass[j] / (square * Math.sqrt(square));
          ax += dx * pull;
          ay += dy * pull;
          az += dz * pull;
        }
        out[3 * i] = ax;
        out[3 * i + 1] = ay;
        out[3 * i + 2] = az;
      }
    },
    ops([at, mass]) {
      const apart = at.unsqueeze(0).sub(at.unsqueeze(1));
      const pull = apart.square().sum(-1).add(SOFTENING).pow(-1.5).mul(mass);
      return apart.mul(pull.unsqueeze(-1)).sum(1);
    },
  },

  'k-means': {
    sizes: [100, 20_000],
    fusedSizes: [20_000],
    label: (n) => `${n} points`,
    shapes: (n) => [
      [n, 4],
      [CLUSTERS, 4],
    ],
    loop(n, [points, centres], out) {
      const counts = new Float64Array(CLUSTERS);
      out.fill(0);
      for (let i = 0; i < n; i++) {
        let best = 0;
        let least = Infinity;
        for (let c = 0; c < CLUSTERS; c++) {
          let square = 0;
          for (let d = 0; d < 4; d++) {
            const apart = points[4 * i + d] - centres[4 * c + d];
            square += apart * apart;
          }
          if (square < least) {
            best = c;
            least = square;
          }
        }
        counts[best]++;
        for (let d = 0; d < 4; d++) out[4 * best + d] += points[4 * i + d];
      }
      for (let i = 0; i < 4 * CLUSTERS; i++) out[i] /= Math.max(counts[i >> 2], 1);
    },
    ops([points, centres], Tensor) {
      const labels = points.unsqueeze(1).sub(centres).square().sum(-1).argmin(1);
      const counts = labels.bincount(CLUSTERS).maximum(1).unsqueeze(1);
      return Tensor.zeros(centres.shape).indexAdd(labels, points).div(counts);
    },
  },

  polynomial: {
    sizes: [256, 1e6],
    fusedSizes: [1e6],
    label: (n) => `${n} values`,
    shapes: (n) => [[n]],
    loop(n, [x], out) {
      const [a, b, c, d, e, f] = COEFFICIENTS;
      for (let i = 0; i < n; i++) {
        const t = x[i];
        out[i] = ((((a * t + b) * t + c) * t + d) * t + e) * t + f;
      }
    },
    ops([x]) {
      let y = x.mul(COEFFICIENTS[0]).add(COEFFICIENTS[1]);
      for (const coefficient of COEFFICIENTS.slice(2)) y = y.mul(x).add(coefficient);
      return y;
    },
  },

  'RGB to grey': {
    sizes: [16, 700],
    fusedSizes: [700],
    label: (n) => `${n}×${n}`,
    shapes: (n) => [[n, n, 3]],
    loop(n, [image], out) {
      for (let i = 0; i < n * n; i++)
        out[i] = 0.299 * image[3 * i] + 0.587 * image[3 * i + 1] + 0.114 * image[3 * i + 2];
    },
    ops([image]) {
      const channel = (index) => image.slice('...', index);
      return channel(0).mul(0.299).add(channel(1).mul(0.587)).add(channel(2).mul(0.114));
    },
  },

  'Black–Scholes': {
    fusedSizes: [100_000],
    label: (n) => `${n} options`,
    shapes: (n) => [[n], [n], [n]],
    range: [0.5, 2],
    loop(n, [price, strike, years], out) {
      for (let i = 0; i < n; i++) {
        const spread = VOLATILITY * Math.sqrt(years[i]);
        const drift = (RATE + VOLATILITY ** 2 / 2) * years[i];
        const d = (Math.log(price[i] / strike[i]) + drift) / spread;
        out[i] =
          price[i] * normalBelow(d) -
          strike[i] * Math.exp(-RATE * years[i]) * normalBelow(d - spread);
      }
    },
    ops([price, strike, years]) {
      const below = (x) => x.mul(Math.SQRT1_2).erf().add(1).mul(0.5);
      const spread = years.sqrt().mul(VOLATILITY);
      const d = price
        .div(strike)
        .log()
        .add(years.mul(RATE + VOLATILITY ** 2 / 2))
        .div(spread);
      return price.mul(below(d)).sub(strike.mul(years.mul(-RATE).exp()).mul(below(d.sub(spread))));
    },
  },

  // The loop leaves each point as soon as it escapes, which an array program cannot.
  Mandelbrot: {
    fusedSizes: [400],
    label: (n) => `${n}×${n}`,
    shapes: (n) => [[n], [n, 1]],
    isSorted: true,
    // In fp32, a few points on the edge escape a step sooner or later.
    mayDiffer: 0.001,
    loop(n, [across, down], out) {
      for (let row = 0; row < n; row++) {
        for (let col = 0; col < n; col++) {
          const re = across[col] * 2.5 - 2;
          const im = down[row] * 2.4 - 1.2;
          let x = re;
          let y = im;
          let count = 0;
          for (; count < ESCAPE_STEPS && x * x + y * y <= 4; count++) {
            const next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
          }
          out[row * n + col] = count;
        }
      }
    },
    ops([across, down], Tensor) {
      const [re, im] = [across.mul(2.5).sub(2), down.mul(2.4).sub(1.2)];
      let [x, y, count] = [re, im, Tensor.zeros([down.size, across.size])];
      for (let step = 0; step < ESCAPE_STEPS; step++) {
        const [xx, yy] = [x.square(), y.square()];
        count = count.add(xx.add(yy).le(4));
        [x, y] = [xx.sub(yy).add(re), x.mul(2).mul(y).add(im)];
      }
      return count;
    },
  },

  'row by row': {
    sizes: [32, 1000],
    label: (n) => `${n}×${n}`,
    shapes: (n) => [[n, n]],
    loop(n, [rows], out) {
      out.fill(0);
      for (let row = 0; row < n; row++)
        for (let i = 0; i < n; i++) out[i] = 0.9 * out[i] + rows[row * n + i];
    },
    ops([rows], Tensor) {
      let state = Tensor.zeros([rows.shape[1]]);
      for (const row of rows) state = state.mul(0.9).add(row);
      return state;
    },
  },
};
