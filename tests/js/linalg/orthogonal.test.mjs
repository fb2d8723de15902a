// QR and the SVD by backward error and orthogonality, and least squares by certified values.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { scope, seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { lstsq, matrixRank, pinv, qr, svd, svdvals } from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';
import { useThreads } from 'synor-tensor/threads';
import { assertFails, assertRelative } from '../support/assertions.mjs';

const DTYPES = ['fp32', 'fp64', 'complex64', 'complex128'];
const isSingle = (dtype) => dtype === 'fp32' || dtype === 'complex64';
const epsilonOf = (dtype) => (isSingle(dtype) ? 2 ** -23 : 2 ** -52);
const widened = (a) => a.to(a.dtype.startsWith('complex') ? 'complex128' : 'fp64');
const largest = (a) => (a.size ? a.abs().max().item() : 0);
const adjoint = (a) => np.conj(a).mT;
const steps = (count) => Tensor.arange(count).to('fp64');
const eye = (rows, cols) => steps(rows).unsqueeze(1).eq(steps(cols)).to('fp64');

function random(shape, dtype) {
  const part = () => Tensor.randn(shape, { dtype: 'fp64' });
  return dtype.startsWith('complex') ? np.complex(part(), part()) : part();
}

/** A reflection, which is unitary. */
function mirror(size, dtype) {
  const v = random([size, 1], dtype);
  return eye(size, size).sub(v.matmul(adjoint(v)).mul(2).div(v.abs().square().sum()));
}

const withValues = (m, n, dtype, values) =>
  mirror(m, dtype).matmul(eye(m, n).mul(values)).matmul(mirror(n, dtype));
const grades = (count, dtype) =>
  steps(count)
    .mul((3 * Math.log(epsilonOf(dtype))) / count)
    .exp();

const KINDS = {
  random: (m, n, dtype) => random([m, n], dtype),
  'graded down': (m, n, dtype) => random([m, n], dtype).mul(grades(n, dtype)),
  'graded up': (m, n, dtype) => random([m, n], dtype).mul(grades(m, dtype).flip().unsqueeze(1)),
  'rank 2': (m, n, dtype) => random([m, 2], dtype).matmul(random([2, n], dtype)),
  ones: (m, n) => Tensor.ones([m, n], 'fp64'),
  zeros: (m, n) => Tensor.zeros([m, n], 'fp64'),
  clustered: (m, n, dtype) =>
    withValues(
      m,
      n,
      dtype,
      steps(n)
        .mul(3 * epsilonOf(dtype))
        .add(1),
    ),
  defective: (m, n) => steps(m).unsqueeze(1).add(1).eq(steps(n)).to('fp64'),
  huge: (m, n, dtype) => random([m, n], dtype).mul(isSingle(dtype) ? 1e36 : 1e305),
  tiny: (m, n, dtype) => random([m, n], dtype).mul(isSingle(dtype) ? 1e-36 : 1e-305),
  'subnormal but for a column': (m, n, dtype) =>
    random([m, n], dtype).mul(
      steps(n)
        .eq(0)
        .to('fp64')
        .add(isSingle(dtype) ? 1e-42 : 1e-320),
    ),
};

// On both sides of the plain copy, QR first, small QR, blocks, a last short block and split panels.
const SMALL = [
  [1, 1],
  [1, 5],
  [5, 1],
  [2, 2],
  [3, 3],
  [4, 4],
  [7, 8],
  [12, 12],
  [13, 12],
  [18, 8],
  [19, 8],
  [8, 19],
];
const LARGE = [
  [32, 32],
  [33, 31],
  [48, 48],
  [49, 49],
  [70, 97],
  [128, 40],
  [2049, 17],
];
// On both sides of the bidiagonal reduction's first and second panels, and with QR first.
const PANELLED = [
  [128, 128],
  [129, 129],
  [144, 171],
  [150, 145],
  [200, 131],
];

function assertSmall(error, size, a, label) {
  const bound = 8 * Math.min(Math.max(...a.shape.slice(-2)), 128) * epsilonOf(a.dtype) * size;
  assert.ok(largest(error) <= bound, `${label} of ${a.shape}: ${largest(error)} > ${bound}`);
}

function assertOrthonormal(columns, a, label) {
  const [q, count] = [widened(columns), columns.shape.at(-1)];
  assertSmall(adjoint(q).matmul(q).sub(eye(count, count)), 1, a, label);
}

function checkQr(a, mode, label) {
  const { Q, R } = qr(a, mode);
  assertOrthonormal(Q, a, `${label}: Q`);
  assertSmall(widened(Q).matmul(widened(R)).sub(a), largest(a), a, `${label}: QR`);
  assert.equal(largest(R.tril(-1)), 0, label);
}

function checkSvd(a, isFull, label) {
  const { U, S, Vh } = svd(a, isFull);
  assertOrthonormal(U, a, `${label}: U`);
  assertOrthonormal(Vh.mT, a, `${label}: Vh`);
  const first = `:${S.shape.at(-1)}`;
  const scaled = widened(U).slice('...', first).mul(S.unsqueeze(-2));
  const product = scaled.matmul(Vh.slice('...', first, ':'));
  assertSmall(product.sub(a), largest(S), a, `${label}: U S Vh`);
  assert.ok(S.equals(S.abs().sort(-1, { descending: true })), `${label}: order`);
  assert.ok(S.equals(svdvals(a)), `${label}: svdvals`);
}

describe('qr and svd are backward stable', () => {
  for (const dtype of DTYPES) {
    it(`in ${dtype}`, () => {
      seed(1);
      for (const [name, make] of Object.entries(KINDS))
        for (const [m, n] of [...SMALL, ...LARGE]) {
          if (m > 1000 && name !== 'random') continue;
          scope(() => {
            const a = make(m, n, dtype).to(dtype);
            for (const isFull of m === n || m > 1000 ? [false] : [false, true]) {
              checkQr(a, isFull ? 'complete' : 'reduced', name);
              checkSvd(a, isFull, name);
            }
          });
        }
    });

    it(`where ${dtype} is reduced in panels`, () => {
      seed(3);
      const check = (name, [m, n]) =>
        scope(() => checkSvd(KINDS[name](m, n, dtype).to(dtype), true, name));
      for (const shape of PANELLED) check('random', shape);
      for (const name of Object.keys(KINDS)) check(name, [133, 130]);
    });

    it(`on batches of tiny ${dtype} matrices, with ties and zeros`, () => {
      seed(2);
      for (let n = 2; n <= 8; n++) {
        const noise = random([300, n, n], dtype);
        const nearIdentity = noise.mul(4 * epsilonOf(dtype)).add(eye(n, n));
        for (const a of [noise, np.real(noise).mul(0.6).round(), nearIdentity]) {
          checkQr(a.to(dtype), 'reduced', 'batch');
          checkSvd(a.to(dtype), true, 'batch');
        }
      }
    });
  }
});

describe('svd', () => {
  it('finds the values that a matrix was built from', () => {
    const values = steps(150).add(1).flip();
    assertRelative(svdvals(withValues(160, 150, 'fp64', values)), values.toArray(), 1e-12);
  });

  it('gives a tiny matrix the same bits beside any others, however near to singular', () => {
    seed(4);
    for (const dtype of ['fp32', 'fp64'])
      for (const n of [2, 3, 8]) {
        const falling = (digits) => Tensor.from(10, 'fp64').pow(steps(n).mul(-digits / (n - 1)));
        const matrices = [
          ...Object.values(KINDS).map((make) => make(n, n, dtype)),
          ...Array.from({ length: 12 }, (_, i) => withValues(n, n, dtype, falling(i))),
        ].map((a) => a.to(dtype));
        const together = svd(Tensor.stack(matrices));
        for (const [i, a] of matrices.entries()) {
          checkSvd(a, true, `${dtype} matrix ${i}`);
          for (const [name, alone] of Object.entries(svd(a)))
            assert.deepEqual(together[name].slice(i).toArray(), alone.toArray(), `${name} of ${i}`);
        }
      }
  });

  it('does not drift down a tall fp32 column', () => {
    const a = Tensor.ones([300_000, 3]);
    assertOrthonormal(svd(a, false).U, a, 'tall');
  });

  it('gives orthogonal bases for zeros, and the null space of a wide matrix', () => {
    const { U, S, Vh } = svd(Tensor.zeros([2, 2]));
    assert.deepEqual(S.toArray(), [0, 0]);
    for (const basis of [U, Vh]) assertOrthonormal(basis, U, 'zeros');
    const wide = svd([[1, 2, 2]]);
    assertRelative(wide.S, [3], 1e-6);
    assert.deepEqual(wide.Vh.shape, [3, 3]);
    assertRelative(pinv([[1, 2, 2]]), [1 / 9, 2 / 9, 2 / 9], 1e-6);
  });

  it('refuses what is not finite, and names its place', () => {
    const bad = [
      [1, 2, 3],
      [4, Infinity, 6],
      [7, 8, 9],
    ];
    for (const f of [qr, svd, svdvals, pinv, matrixRank, (a) => lstsq(a, [1, 2, 3])]) {
      assertFails(() => f(bad), 'linalg', 'infinity');
      const batch = Tensor.ones([2, 3, 3, 3]);
      batch.slice(1, 2, 0).fill(NaN);
      assertFails(() => f(batch), 'linalg', '[1,2]');
    }
  });

  it('can be compiled', () => {
    const all = (a) => [qr(a).Q, svd(a).Vh, pinv(a), matrixRank(a), lstsq(a, a.square()).x];
    const compiled = compile(all);
    for (let i = 0; i < 3; i++) {
      const a = random([5, 3], 'fp64');
      const expected = all(a);
      for (const [j, result] of compiled(a).entries()) assert.ok(result.allClose(expected[j]));
    }
  });

  it('gives the same bits on two threads', async () => {
    // The largest are worth sharing even for a panel's products with a vector.
    const inputs = [
      ...DTYPES.map((dtype) => [[300, 270], dtype]),
      [[128, 128], 'fp32'],
      [[3000, 4, 4], 'fp32'],
    ].map(([shape, dtype]) => random(shape, dtype).to(dtype));
    const run = () => inputs.flatMap((a) => Object.values({ ...qr(a), ...svd(a) }));
    const expected = run();
    await useThreads(2);
    try {
      for (let round = 0; round < 3; round++) {
        for (const [i, result] of run().entries()) assert.ok(result.equals(expected[i]));
        // Workers join once they have linked the module.
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
    } finally {
      await useThreads(1);
    }
  });
});

// The Longley problem of NIST's Statistical Reference Datasets (StRD), from J. W. Longley (1967):
// employment, and then six predictors.
const LONGLEY = `
  60323 83.0 234289 2356 1590 107608 1947   61122 88.5 259426 2325 1456 108632 1948
  60171 88.2 258054 3682 1616 109773 1949   61187 89.5 284599 3351 1650 110929 1950
  63221 96.2 328975 2099 3099 112075 1951   63639 98.1 346999 1932 3594 113270 1952
  64989 99.0 365385 1870 3547 115094 1953   63761 100.0 363112 3578 3350 116219 1954
  66019 101.2 397469 2904 3048 117388 1955  67857 104.6 419180 2822 2857 118734 1956
  68169 108.4 442769 2936 2798 120445 1957  66513 110.8 444546 4681 2637 121950 1958
  68655 112.6 482704 3813 2552 123366 1959  69564 114.2 502601 3931 2514 125368 1960
  69331 115.7 518173 4806 2572 127852 1961  70551 116.9 554894 4007 2827 130081 1962`;
const CERTIFIED = [
  -3482258.63459582, 15.0618722713733, -0.035819179292591, -2.02022980381683, -1.03322686717359,
  -0.0511041056535807, 1829.15146461355,
];
const CERTIFIED_DEVIATION = 304.854073561965;

describe('least squares', () => {
  it("gives ten digits of NIST's certified Longley fit", () => {
    const table = Tensor.from(Float64Array.from(LONGLEY.trim().split(/\s+/))).reshape([16, 7]);
    const design = Tensor.concat([Tensor.ones([16, 1], 'fp64'), table.slice(':', '1:')], 1);
    const { x, residuals, rank } = lstsq(design, table.slice(':', 0));
    assertRelative(x, CERTIFIED, 1e-10);
    assertRelative(residuals.div(16 - 7).sqrt(), [CERTIFIED_DEVIATION], 1e-10);
    assert.equal(rank.item(), 7);
  });

  it('does not assume a full rank', () => {
    const a = [
      [1, 2],
      [2, 4],
      [3, 6],
    ];
    const { x, rank } = lstsq(a, [5, 10, 15]);
    assertRelative(x, [1, 2], 1e-6);
    assert.equal(rank.item(), 1);
    assertRelative(
      pinv(a),
      [1, 2, 3, 2, 4, 6].map((each) => each / 70),
      1e-5,
    );
  });

  it('copes where the largest singular value overflows', () => {
    for (const [dtype, size] of [
      ['fp32', 2 ** 127],
      ['fp64', 2 ** 1023],
    ]) {
      const a = Tensor.full([2, 2], size, dtype);
      assert.equal(matrixRank(a).item(), 1);
      assertRelative(pinv(a).mul(size), [0.25, 0.25, 0.25, 0.25], 1e-5);
      assertRelative(lstsq(a, a.slice(0).div(2)).x, [0.25, 0.25], 1e-6);
    }
  });
});
