// What the sweep cannot judge: backward errors of large and awkward matrices, messages and threads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { scope, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { cholesky, det, inv, lu, slogdet, solve, solveTriangular } from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';
import { useThreads } from 'synor-tensor/threads';
import { createRandom } from '../support/random.mjs';

const DTYPES = ['fp32', 'fp64', 'complex64', 'complex128'];
// On both sides of the tiny batches, of a leaf, and of the triangles that are not cut.
const SIZES = [1, 2, 3, 8, 9, 17, 32, 33, 64, 65, 150];
const random = createRandom(16);

const isSingle = (dtype) => dtype === 'fp32' || dtype === 'complex64';
const widened = (a) => a.to(a.dtype.startsWith('complex') ? 'complex128' : 'fp64');
const adjoint = (a) => np.conj(np.matrixTranspose(a));
const largest = (a) => widened(a).abs().max().item();

function noise(shape, dtype) {
  const length = shape.reduce((a, b) => a * b);
  const part = () =>
    Tensor.from(Float64Array.from({ length }, () => random.next() - 0.5)).reshape(shape);
  return (dtype.startsWith('complex') ? np.complex(part(), part()) : part()).to(dtype);
}

/** `left @ right` is `product`, within n ε of the largest element of `|left| @ |right|`. */
function assertProduct(left, right, product, label) {
  const [a, b] = [widened(left), widened(right)];
  const epsilon = isSingle(left.dtype) ? 2 ** -23 : 2 ** -52;
  const error = largest(a.matmul(b).sub(product)) / largest(a.abs().matmul(b.abs()));
  assert.ok(error <= (a.shape.at(-1) + 4) * epsilon, `${label}: ${error / epsilon} ε`);
}

const grades = (n) => Tensor.from(Float64Array.from({ length: n }, (_, i) => 10 ** ((-8 * i) / n)));
const SCALINGS = {
  random: () => 1,
  'graded by rows': (n) => grades(n).reshape([n, 1]),
  'graded by columns': grades,
  huge: (_, dtype) => (isSingle(dtype) ? 2 ** 110 : 2 ** 1005),
  tiny: (_, dtype) => (isSingle(dtype) ? 2 ** -100 : 2 ** -990),
};

for (const dtype of DTYPES)
  for (const [name, scaling] of Object.entries(SCALINGS))
    test(`${name} ${dtype} matrices have small backward errors`, () => {
      for (const n of name === 'random' ? SIZES : [3, 8, 17, 40])
        scope(() => {
          const batch = n < 10 ? [7] : [];
          const scale = scaling(n, dtype);
          const a = noise([...batch, n, n], dtype)
            .mul(scale)
            .to(dtype);
          for (const sides of [1, 5, 19]) {
            const b = a.matmul(noise([n, sides], dtype));
            assertProduct(a, solve(a, b), b, `solve ${n}`);
          }
          assertProduct(a, inv(a), np.eye(n), `inv ${n}`);
          const { P, L, U } = lu(a);
          assertProduct(P.matmul(L), U, a, `lu ${n}`);
          assert.ok(largest(L) <= (dtype.startsWith('complex') ? 1.42 : 1));
          const b = U.matmul(noise([n, 6], dtype));
          assertProduct(U, solveTriangular(U, b), b, `upper ${n}`);
          const c = noise([n, 6], dtype);
          assertProduct(L, solveTriangular(L, c, { lower: true }), c, `lower ${n}`);
          const size = typeof scale === 'number' ? Math.sqrt(scale) : scale.reshape([n, 1]);
          const root = noise([...batch, n, 2 * n], dtype)
            .mul(size)
            .to(dtype);
          const gram = root.matmul(adjoint(root));
          for (const factor of [cholesky(gram), adjoint(cholesky(gram, { upper: true }))])
            assertProduct(factor, adjoint(factor), gram, `cholesky ${n}`);
        });
    });

test('lu takes tall, wide and rank-deficient matrices', () => {
  for (const dtype of DTYPES)
    for (const [m, n, rank] of [
      [70, 20, 20],
      [20, 70, 20],
      [40, 40, 3],
      [50, 1, 1],
    ]) {
      const a = noise([m, rank], dtype).matmul(noise([rank, n], dtype));
      const { P, L, U } = lu(a);
      assertProduct(P.matmul(L), U, a, `${m} × ${n}`);
    }
  assert.equal(largest(lu(Tensor.zeros([20, 20])).U), 0);
});

test('a small leading element is not taken as a pivot', () => {
  assert.deepEqual(
    solve(
      [
        [1e-20, 1],
        [1, 1],
      ],
      [1, 2],
    ).toArray(),
    [1, 1],
  );
});

test('the ends of the range neither overflow nor vanish', () => {
  const signs = Tensor.from([
    [1, 1],
    [1, -1],
  ]);
  for (const size of [2 ** 127, 2 ** -148])
    assert.deepEqual(solve(signs.mul(size), [size, 0]).toArray(), [0.5, 0.5]);
  assert.deepEqual(solve(np.diag([2 ** 120, 2 ** -100]), [2 ** 120, 2 ** -100]).toArray(), [1, 1]);
  assert.equal(det(np.diag([2 ** -55, 2 ** -55, 2 ** -55, 2 ** 55, 2 ** 55])).item(), 2 ** -55);
  assert.equal(det(signs.mul(2 ** 127)).item(), -Infinity);
  for (const size of [1e308, 5e-324, 1.7]) {
    const { sign, logabsdet } = slogdet(np.eye(31).to('fp64').mul(-size));
    assert.equal(sign.item(), -1);
    assert.ok(Math.abs(logabsdet.item() / (31 * Math.log(size)) - 1) < 1e-15);
  }
  assert.throws(() => inv([[1e-40]]), { code: 'linalg', message: /overflows/ });
});

test('an error names the first bad place in the batch', () => {
  for (const n of [3, 20]) {
    const scaled = (bad) =>
      np.eye(n).mul(Tensor.from([1, 1, 1, 1, bad, bad]).reshape([2, 3, 1, 1]));
    const fails = (run, problem) =>
      assert.throws(run, {
        code: 'linalg',
        message: RegExp(`at \\[1, ?1\\] of the batch ${problem}`),
      });
    fails(() => inv(scaled(0)), 'is singular');
    fails(() => solve(scaled(Number.NaN), np.ones([n])), 'holds NaN');
    fails(() => solve(np.eye(n), scaled(Infinity)), 'meets NaN');
    fails(() => cholesky(scaled(-1)), 'is not positive definite');
  }
});

const everything = (a) => {
  const gram = a.matmul(np.matrixTranspose(a)).add(np.eye(a.shape.at(-1)));
  return [solve(a, gram), inv(a), det(a), slogdet(a).logabsdet, lu(a).U, cholesky(gram)];
};

function assertSame(actual, expected) {
  for (const [i, each] of expected.entries())
    assert.ok(np.equal(actual[i], each).all().item(), `result ${i}`);
}

test('compile replays them on new values', () => {
  const compiled = compile(everything);
  for (const a of [noise([5, 5], 'fp32'), noise([5, 5], 'fp32')])
    assertSame(compiled(a), everything(a));
});

test('threads give the same bits', async (t) => {
  t.after(() => useThreads(1));
  const inputs = [noise([300, 300], 'fp32'), noise([9001, 4, 4], 'fp32')];
  const expected = inputs.flatMap(everything);
  await useThreads(2);
  // Ops stay on this thread until the workers have linked the module too.
  det([[1]]);
  await pause(200);
  assertSame(inputs.flatMap(everything), expected);
});
