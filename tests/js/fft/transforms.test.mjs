// What the sweep against NumPy cannot judge: long rows, the last bits, plans and threads.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, scope, seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { fft, fft2, hfft, ifft, ihfft, irfft, rfft } from 'synor-tensor/fft';
import { useThreads } from 'synor-tensor/threads';

const PRECISIONS = [
  { real: 'fp32', complex: 'complex64', epsilon: 2 ** -23 },
  { real: 'fp64', complex: 'complex128', epsilon: 2 ** -52 },
];

const noise = (shape, { real, complex }) =>
  Tensor.from(Tensor.randn([...shape, 2], real).toTypedArray(), complex).reshape(shape);
const distance = (a, b) => a.sub(b).norm().item() / b.norm().item();

/** exp(-2πik / n), from an angle of at most an eighth of a turn either way. */
function root(k, n) {
  const quarters = Math.round((4 * k) / n);
  const angle = (Math.PI / 2) * ((4 * k - quarters * n) / n);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [
    [cos, -sin],
    [-sin, -cos],
    [-cos, sin],
    [sin, cos],
  ][quarters % 4];
}

/** Some terms of the definition, by Kahan's summation. */
function termsOf(data, n, places) {
  const roots = new Float64Array(2 * n);
  for (let k = 0; k < n; k++) roots.set(root(k, n), 2 * k);
  return places.map((k) =>
    [0, 1].map((part) => {
      let [sum, lost] = [0, 0];
      for (let j = 0, at = 0; j < n; j++, at = (at + 2 * k) % (2 * n)) {
        const turned = data[2 * j + 1] * roots[at + 1 - part];
        const term = data[2 * j] * roots[at + part] + (part ? turned : -turned) - lost;
        lost = sum + term - sum - term;
        sum += term;
      }
      return sum;
    }),
  );
}

// On both sides of each change of algorithm, with primes and their doubles.
const LENGTHS = [
  31, 32, 48, 61, 64, 67, 256, 272, 1000, 1009, 2018, 3721, 4096, 4100, 8192, 15_015,
];
const LONG_LENGTHS = [3 ** 10, 65_536, 65_537, 2 ** 18];

for (const precision of PRECISIONS) {
  const { real, complex, epsilon } = precision;
  const boundFor = (n) => epsilon * Math.sqrt(Math.log2(n));

  describe(`transforms of ${complex}`, () => {
    it('have an error that grows with the root of log n', () => {
      seed(1);
      for (const n of [...LENGTHS, ...LONG_LENGTHS])
        scope(() => {
          const x = noise([n], precision);
          const places = Array.from({ length: 8 }, (_, i) => (1 + i * 104_729) % n);
          const y = fft(x);
          const errors = termsOf(x.toTypedArray(), n, places).map(([re, im], i) =>
            Math.hypot(y.get(places[i]).re - re, y.get(places[i]).im - im),
          );
          const error = Math.hypot(...errors) / Math.sqrt(places.length) / x.norm().item();
          assert.ok(error < boundFor(n), `${n}: ${error / epsilon} ε`);
          assert.ok(distance(ifft(y), x) < 1.5 * boundFor(n), `the inverse of ${n}`);
        });
    });

    it('of real numbers agree with the complex ones, and come back', () => {
      for (const n of [...LENGTHS, 2 * 65_537, 2 ** 18])
        scope(() => {
          const x = Tensor.randn([n < 9000 ? 9 : 1, n], real);
          const half = fft(x.to(complex)).slice(':', { stop: (n >> 1) + 1 });
          for (const [a, b] of [
            [rfft(x), half],
            [irfft(half, n), x],
            [hfft(ihfft(x), n), x],
          ])
            assert.ok(distance(a, b) < 2 * boundFor(n), `${n}`);
        });
    });

    it('of an odd count of real numbers agree with the complex ones, in each direction', () => {
      seed(2);
      const short = Array.from({ length: 250 }, (_, i) => 2 * i + 1);
      const long = [1125, 3721, 4095, 67 * 67, 10_007, 3 ** 9, 44_101, 65_537, 5 ** 7];
      const shapes = [...short, ...long].flatMap((n) => [
        [1, n],
        [n < 20_000 ? 7 : 2, n],
      ]);
      for (const [rows, n] of shapes)
        scope(() => {
          const x = Tensor.randn([rows, n], real);
          const halfOf = (f) => f(x.to(complex)).slice(':', { stop: (n >> 1) + 1 });
          const pairs = {
            rfft: [rfft(x), halfOf(fft)],
            ihfft: [ihfft(x), halfOf(ifft)],
            irfft: [irfft(halfOf(fft), n), x],
            hfft: [hfft(halfOf(ifft), n), x],
          };
          for (const [name, [a, b]] of Object.entries(pairs))
            assert.ok(distance(a, b) < 2 * boundFor(n + 1), `${name} of ${x.shape}`);
        });
    });

    it('of an odd count have a real first term, and ignore its imaginary part', () => {
      for (const n of [375, 401]) {
        assert.equal(ihfft(Tensor.randn([n], real)).get(0).im, 0);
        const terms = noise([(n + 1) / 2], precision);
        const parts = terms.toTypedArray().slice();
        parts[1] = NaN;
        assert.ok(irfft(Tensor.from(parts, complex), n).equals(irfft(terms, n)));
      }
    });

    it('agree between single rows, batches and columns', () => {
      for (const n of LENGTHS)
        scope(() => {
          const x = noise([n < 2000 ? 37 : 5, n], precision);
          const rows = Tensor.stack([...x].map((row) => ifft(row)));
          assert.ok(distance(ifft(x), rows) < 2 * boundFor(n), `rows of ${n}`);
          assert.ok(distance(ifft(x.T, { axis: 0 }).T, rows) < 2 * boundFor(n), `columns of ${n}`);
        });
    });

    // The first pass of an impulse at 1 gives bare twiddles, and the last adds only zeros to them.
    it('have twiddles that are rounded once', () => {
      const rounded = real === 'fp32' ? Math.fround : (value) => value;
      const impulse = Tensor.from([0, 1], complex);
      // The closed forms of cos(π/6) and cos(π/4), and 20 digits of cos(2π/7), sin(π/32) and cos(π/32).
      for (const [n, k, part, digits] of [
        [12, 1, 're', Math.sqrt(3) / 2],
        [12, 1, 'im', -0.5],
        [12, 3, 're', 0],
        [16, 2, 're', Math.SQRT1_2],
        [7, 1, 're', '0.62348980185873353053'],
        [64, 1, 'im', '-0.09801714032956060199'],
        [64, 1, 're', '0.99518472667219688624'],
      ])
        assert.equal(fft(impulse, n).get(k)[part] + 0, rounded(Number(digits)), `${k} of ${n}`);
    });

    it('keep a NaN in its own row', () => {
      for (const n of [6, 7, 67, 375, 400]) {
        const x = Tensor.ones([7, n], real);
        x.slice(2).fill(NaN);
        const sums = rfft(x).slice(':', 0).abs().round();
        assert.deepEqual(sums.toArray(), [n, n, NaN, n, n, n, n]);
      }
    });

    it('may write over their input', () => {
      for (const n of [8, 1000, 1009, 1024]) {
        const x = noise([n], precision);
        const want = fft(x);
        assert.equal(fft(x, { out: x }), x);
        assert.ok(x.equals(want));
      }
    });
  });
}

describe('faults that other libraries had', () => {
  it('keeps an odd length', () => {
    const x = Tensor.from([1, 2, 3, 4, 5]);
    assert.ok(distance(irfft(rfft(x), 5), x) < 1e-6);
  });

  it('takes a length that is no power of two', () => {
    const parts = [21, 0, -3, 5.196152, -3, 1.732051, -3, 0, -3, -1.732051, -3, -5.196152];
    const want = Tensor.from(Float32Array.from(parts), 'complex64');
    assert.ok(distance(fft([1, 2, 3, 4, 5, 6]), want) < 1e-6);
  });
});

describe('plans', () => {
  const sumOfOnes = (n) => scope(() => Math.round(fft(Tensor.ones([n])).get(0).re));
  const evictAll = () => {
    for (let n = 1; n <= 40; n++) sumOfOnes(n);
  };

  it('outlive the scope that made them, and are made again once dropped', () => {
    assert.deepEqual([sumOfOnes(777), sumOfOnes(777)], [777, 777]);
    evictAll();
    assert.equal(sumOfOnes(777), 777);
  });

  it('are kept, but only the latest, and none that is too large', () => {
    const growthBy = (work) => {
      const before = engineInfo().residentBytes;
      work();
      return (engineInfo().residentBytes - before) / 2 ** 20;
    };
    evictAll();
    assert.ok(growthBy(() => sumOfOnes(2 ** 18)) > 1.9);
    assert.ok(growthBy(evictAll) < -1.9);
    assert.ok(growthBy(() => fft(Tensor.ones([1], 'fp64'), 2 ** 22).dispose()) < 1);
  });

  it('stay out of a trace', () => {
    const power = (x) => rfft(x.mul(2), 300).abs();
    const compiled = compile(power);
    for (let i = 0; i < 3; i++) {
      const x = Tensor.randn([3, 280]);
      assert.ok(compiled(x).equals(power(x)));
      evictAll();
    }
  });

  it('are refused for a length that cannot fit', () => {
    assert.throws(() => fft([1], 2 ** 31 - 1), { code: 'shape' });
    assert.throws(() => rfft([1], 2 ** 28 - 1), { code: 'shape' });
  });

  it('give the same bits in a new engine with two threads', async (t) => {
    t.after(() => useThreads(1));
    const calls = PRECISIONS.flatMap((precision) =>
      [
        [fft, [2 ** 17]],
        [fft, [20_011]],
        [fft2, [250, 300]],
        [irfft, [2 ** 16 + 1]],
        [irfft, [301, 201]],
        [ifft, [70, 1024]],
        [(x) => irfft(x, 3 ** 11), [3 ** 10]],
        [(x) => irfft(x, 65_537), [32_769]],
      ].map(([f, shape]) => [f, noise(shape, precision)]),
    );
    const alone = calls.map(([f, x]) => f(x));
    assert.deepEqual(await useThreads(2), { threads: 2 });
    // Workers take part only once they have linked the module.
    fft([1]);
    await new Promise((resolve) => setTimeout(resolve, 100));
    for (const [i, [f, x]] of calls.entries()) assert.ok(f(x).equals(alone[i]), `${x.shape}`);
  });
});
