// Eigenpairs by their residuals and orthogonality, as LAPACK's tests judge them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { eig, eigh, eigvals, eigvalsh } from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';
import { useThreads } from 'synor-tensor/threads';
import { assertFails } from '../support/assertions.mjs';
import { createRandom } from '../support/random.mjs';

const DTYPES = ['fp32', 'fp64', 'complex64', 'complex128'];
const random = createRandom(16);
const noise = () => 2 * random.next() - 1;
const isSingle = (dtype) => dtype === 'fp32' || dtype === 'complex64';
const epsilonOf = (dtype) => 2 ** (isSingle(dtype) ? -23 : -52);
const largest = (tensor) => tensor.abs().max().item();
const adjoint = (a) => np.conj(np.matrixTranspose(a));

/** A complex matrix has each element turned by the phase i² - j², which keeps the eigenvalues. */
function matrix(n, dtype, element) {
  const values = Float64Array.from({ length: n * n }, (_, k) =>
    element(Math.floor(k / n), k % n, n),
  );
  const real = Tensor.from(values).reshape([n, n]);
  if (!dtype.startsWith('complex')) return real.to(dtype);
  const angles = np.arange(n).to('fp64').square();
  const turns = angles.reshape([n, 1]).sub(angles);
  const twist = element === noise ? matrix(n, 'fp64', noise) : 0;
  return np.complex(real.mul(turns.cos()), real.mul(turns.sin()).add(twist)).to(dtype);
}

function hermitian(n, dtype, element) {
  const a = matrix(n, dtype, element);
  const below = np.tril(a, -1);
  return below.add(adjoint(below)).add(np.diag(np.real(np.diagonal(a))));
}

function assertResidual(a, { eigenvalues, eigenvectors }, bound, label) {
  const [wide, values, vectors] = [a, eigenvalues, eigenvectors].map((x) => x.to('complex128'));
  const residual = largest(wide.matmul(vectors).sub(vectors.mul(np.expandDims(values, -2))));
  const norm = wide.abs().sum(-1).max().item();
  assert.ok(residual <= bound * norm, `${label}: residual ${residual / norm / bound} of the bound`);
}

function assertEigh(a, label) {
  const n = a.shape.at(-1);
  const bound = 2 * (n + 2) * epsilonOf(a.dtype);
  const pairs = eigh(a);
  assertResidual(a, pairs, bound, label);
  const vectors = pairs.eigenvectors.to('complex128');
  const skew = largest(adjoint(vectors).matmul(vectors).sub(np.eye(n)));
  assert.ok(skew <= bound, `${label}: orthogonality ${skew / bound} of the bound`);
  const values = pairs.eigenvalues;
  assert.deepEqual(values.toArray(), np.sort(values).toArray(), label);
  assert.ok(largest(eigvalsh(a).sub(values)) <= bound * largest(values), `${label}: eigvalsh`);
}

function assertEig(a, label) {
  const n = a.shape[0];
  const bound = 4 * (n + 2) * epsilonOf(a.dtype);
  const pairs = eig(a);
  assertResidual(a, pairs, bound, label);
  const sum = pairs.eigenvalues.to('complex128').sum();
  const drift = largest(sum.sub(np.trace(a.to('complex128'))));
  assert.ok(drift <= bound * n * largest(a), `${label}: trace`);
  const values = pairs.eigenvalues.toArray();
  assert.deepEqual(eigvals(a).toArray(), values, label);
  const vectors = np.matrixTranspose(pairs.eigenvectors).toArray();
  for (const vector of vectors) {
    const sizes = vector.map(({ re, im }) => Math.hypot(re, im));
    assert.ok(Math.abs(Math.hypot(...sizes) - 1) <= bound, `${label}: length`);
    const top = Math.max(...sizes) - bound;
    assert.ok(
      vector.some(({ re, im }) => im === 0 && re >= top),
      `${label}: phase`,
    );
  }
  if (a.dtype.startsWith('complex')) return;
  const areConjugate = (x, y) => x.re === y.re && x.im === -y.im;
  for (let k = 0; k < n; k++) {
    const twin = k + Math.sign(values[k].im);
    assert.ok(areConjugate(values[k], values[twin]), `${label}: pairs`);
    // A tiny imaginary part may have rounded to zero in fp32.
    if (twin === k && isSingle(a.dtype)) continue;
    assert.ok(
      vectors[k].every((x, i) => areConjugate(x, vectors[twin][i])),
      `${label}: vectors`,
    );
  }
}

const SYMMETRIC = {
  random: noise,
  zero: () => 0,
  identity: (i, j) => +(i === j),
  'rank one': () => 1,
  'rank two': (i, j) => Math.cos(i - j),
  Hilbert: (i, j) => 1 / (i + j + 1),
  'graded down': (i, j, n) => noise() * 2 ** ((-50 * (i + j)) / n),
  'graded up': (i, j, n) => noise() * 2 ** ((50 * (i + j)) / n - 100),
  clustered: (i, j) => (i === j ? 1 + (i % 2) : 0) + 1e-7 * noise(),
  'tightly clustered': (i, j) => +(i === j) + 1e-15 * noise(),
  'second differences': (i, j) => (i === j ? 2 : -(Math.abs(i - j) === 1)),
  'glued Wilkinson': (i, j) =>
    i === j ? Math.abs((i % 21) - 10) : (Math.abs(i - j) === 1) * (i % 21 ? 1 : 1e-8),
  sparse: () => (random.next() < 0.06 ? random.int(-1, 1) : 0),
};

const GENERAL = {
  ...SYMMETRIC,
  'Jordan block': (i, j) => 2 * (i === j) + (i === j + 1),
  nilpotent: (i, j) => +(j > i),
  cycle: (i, j, n) => +(i === (j + 1) % n),
  skew: (i, j) => Math.sign(i - j),
  'repeated rotations': (i, j) => ((i ^ 1) === j ? i - j : +(j === i + 2)),
  Frank: (i, j, n) => (j >= i - 1 ? n - Math.max(i, j) : 0),
  'weakly linked swaps': (i, j, n) => ((i ^ 1) === j ? 1 : 1e-9 * (i === (j + 1) % n)),
};

for (const dtype of DTYPES) {
  test(`eigh is backward stable in ${dtype}`, () => {
    for (const [name, element] of Object.entries(SYMMETRIC))
      for (const n of [1, 2, 3, 8, 9, 32, 33, 70])
        assertEigh(hermitian(n, dtype, element), `${name} ${n}`);
    assertEigh(hermitian(150, dtype, noise), 'large');
  });

  test(`eig is backward stable in ${dtype}`, () => {
    for (const [name, element] of Object.entries(GENERAL))
      for (const n of [1, 2, 3, 4, 7, 24]) assertEig(matrix(n, dtype, element), `${name} ${n}`);
    assertEig(matrix(65, dtype, noise), 'large');
  });

  test(`eigh is backward stable on both sides of the size for panels in ${dtype}`, () => {
    for (const n of [384, 385]) assertEigh(hermitian(n, dtype, noise), `random ${n}`);
    assertEigh(hermitian(418, dtype, SYMMETRIC['rank two']), 'rank two');
  });

  test(`eig is backward stable on both sides of the size for panels in ${dtype}`, () => {
    for (const n of [128, 129, 163]) assertEig(matrix(n, dtype, noise), `random ${n}`);
    for (const name of ['rank two', 'nilpotent'])
      assertEig(matrix(130, dtype, GENERAL[name]), name);
  });

  test(`huge and tiny matrices neither overflow nor vanish in ${dtype}`, () => {
    for (const power of isSingle(dtype) ? [120, -110] : [1015, -990])
      for (const n of [3, 12, 40]) {
        assertEigh(hermitian(n, dtype, noise).mul(2 ** power), `2^${power} ${n}`);
        assertEig(matrix(n, dtype, noise).mul(2 ** power), `2^${power} ${n}`);
      }
  });

  test(`a matrix has the same bits alone as in a batch in ${dtype}`, () => {
    for (const n of [4, 10, 34]) {
      const each = Object.values(SYMMETRIC).map((element) => hermitian(n, dtype, element));
      for (const solve of [eigh, eig])
        assert.deepEqual(
          solve(Tensor.stack(each)).eigenvectors.toArray(),
          each.map((a) => solve(a).eigenvectors.toArray()),
        );
    }
  });
}

test('balancing finds the eigenvalues of a badly scaled matrix', () => {
  const n = 10;
  const a = matrix(n, 'fp64', (i, j) => (Math.min(i, j) + 1) * 1e6 ** (i - j));
  const exact = Float64Array.from(
    { length: n },
    (_, k) => 1 / (2 - 2 * Math.cos(((2 * (n - k) - 1) * Math.PI) / (2 * n + 1))),
  );
  assert.ok(largest(np.sort(np.real(eigvals(a))).sub(Tensor.from(exact))) < 1e-12);
});

test('a triangular matrix gives its diagonal exactly', () => {
  const a = matrix(9, 'fp64', (i, j) => (i === j ? i % 3 : (i > j) * noise()));
  assert.deepEqual(np.sort(np.real(eigvals(a))).toArray(), [0, 0, 0, 1, 1, 1, 2, 2, 2]);
});

test('a matrix that is not finite is named', () => {
  for (const solve of [eigh, eigvalsh, eig, eigvals])
    for (const n of [2, 9, 33])
      for (const bad of [NaN, -Infinity]) {
        const values = new Float32Array(6 * n * n).fill(1);
        values[5 * n * n + n] = bad;
        const batch = Tensor.from(values).reshape([2, 3, n, n]);
        assertFails(() => solve(batch), 'linalg', solve.name, '[1,2]', 'NaN');
      }
});

test('a large matrix that is not finite is named', () => {
  const a = matrix(129, 'fp32', noise);
  assertFails(() => eigvals(Tensor.stack([a, a.div(0)])), 'linalg', 'eigvals', '[1]', 'NaN');
});

test('compile replays eigh and eig', () => {
  for (const solve of [eigh, eig]) {
    const plain = (a) => solve(a.mul(2)).eigenvectors.abs();
    const compiled = compile(plain);
    for (let call = 0; call < 3; call++) {
      const a = hermitian(5, 'fp32', noise);
      assert.deepEqual(compiled(a).toArray(), plain(a).toArray());
    }
  }
});

test('threads give the same bits', async (t) => {
  t.after(() => useThreads(1));
  const batch = (count, n) =>
    Tensor.from(Float32Array.from({ length: count * n * n }, noise)).reshape([count, n, n]);
  const inputs = [batch(1001, 4), batch(40, 12), batch(1, 260)];
  const large = DTYPES.map((dtype) => [hermitian(531, dtype, noise), matrix(260, dtype, noise)]);
  const several = [0, 1, 2].map(() => matrix(130, 'fp32', noise));
  const solveAll = () =>
    [
      ...inputs.map((a) => eigh(a).eigenvectors),
      ...[inputs[1], Tensor.stack(several)].map((a) => eig(a).eigenvectors),
      ...large.flatMap(([symmetric, general]) => [eigvalsh(symmetric), eigvals(general)]),
    ].map((result) => result.toArray());
  const expected = solveAll();
  const alone = several.map((a) => eig(a).eigenvectors.toArray());
  assert.deepEqual(expected[4], alone);
  await useThreads(2);
  // Ops stay on this thread until the workers have linked the module too.
  eigvalsh([[1]]);
  await pause(200);
  assert.deepEqual(solveAll(), expected);
});
