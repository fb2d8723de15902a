import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import * as la from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';
import { checkGradients, complexes, reals } from './differences.mjs';

const GIVE_NO_FLOATS = ['matrixRank'];

const doubles = (values) => Tensor.from(values, 'fp64');
const adjoint = (a) => np.conj(a).mT;
const hermitian = (a) => a.add(adjoint(a));
const definite = (a) => a.matmul(adjoint(a)).add(Tensor.eye(a.shape.at(-1), 'fp64'));
const projector = (vectors) => vectors.matmul(adjoint(vectors));

/** What does not depend on the vectors' phases. */
const ofPairs = ({ eigenvalues, eigenvectors: V }) => [
  eigenvalues,
  V.mul(eigenvalues.unsqueeze(-2).sin()).matmul(adjoint(V)),
];
function ofTriples({ U, S, Vh }) {
  const stop = S.shape.at(-1);
  const [left, right] = [U, Vh.mT].map((basis) => basis.slice('...', { stop }));
  const extras = [U, Vh.mT].map((basis) => projector(basis.slice('...', { start: stop })));
  return [S, left.matmul(right.mT), left.abs(), ...extras];
}

/** Rows are a function, what makes its inputs, and options. Complex ones take fewer numbers. */
const real = (fn, ...shapes) => [fn, () => shapes.map((shape) => reals(shape))];
const complex = (fn, ...shapes) => [fn, () => shapes.map((shape) => complexes(shape))];
const at = (fn, values, options) => [fn, () => [doubles(values)], options];
const once = ([fn, makeInputs]) => [fn, makeInputs, { order: 1 }];
const uncompiled = ([fn, makeInputs]) => [fn, makeInputs, { compiles: false }];
const squares = (fn) => [complex(fn, [2, 2]), once(real(fn, [2, 3, 3])), once(real(fn, [0, 2, 2]))];
const oblongs = (fn) => [
  complex(fn, [3, 2]),
  once(complex(fn, [2, 3])),
  once(real(fn, [2, 3, 3])),
  once(real(fn, [2, 0])),
];

// biome-ignore format: a matrix on each line
const [IDENTITY, ORTHOGONAL, RANK_TWO, NEARLY_RANK_TWO, RANK_ONE, NILPOTENT] = [
  [[1, 0], [0, 1]],
  [[1, 1], [1, -1], [0, 0]],
  [[1, 2, 3], [2, 4, 6], [1, 0, 1]],
  [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]],
  [[1, 2, 3], [2, 4, 6], [-1, -2, -3]],
  [[0, 1, 0], [0, 0, 2], [0, 0, 0]],
];

const ROWS = {
  solve: [
    complex(la.solve, [2, 2], [2]),
    once(real(la.solve, [2, 2, 2], [2])),
    once(real(la.solve, [2, 1, 2, 2], [2, 2, 1])),
    once([la.solve, () => [reals([2, 2]), complexes([2, 0])]]),
  ],
  solveTriangular: [
    complex(la.solveTriangular, [2, 2], [2, 1]),
    once(real((a, b) => la.solveTriangular(a, b, { lower: true }), [2, 2, 2], [2])),
    ...[true, false].map((lower) =>
      once(real((a, b) => la.solveTriangular(a, b, { lower, unitDiagonal: true }), [3, 3], [3])),
    ),
  ],
  inv: squares(la.inv),
  det: [
    ...squares(la.det),
    ...[IDENTITY, [[0]], NEARLY_RANK_TWO, RANK_ONE, NILPOTENT].map((a) => at(la.det, a)),
    at(la.det, [RANK_TWO, NEARLY_RANK_TWO], { order: 1 }),
    [la.det, () => [doubles(RANK_TWO).mul({ re: 1, im: 2 })]],
    once(real(la.det, [0, 0])),
  ],
  slogdet: squares(la.slogdet),
  cholesky: [
    ...squares((a) => la.cholesky(definite(a))),
    once(complex((a) => la.cholesky(definite(a), true), [3, 3])),
  ],
  lu: oblongs(la.lu),
  qr: [
    ...oblongs(la.qr),
    once(complex((a) => la.qr(a, 'r'), [3, 2])),
    once(real((a) => la.qr(a, 'r'), [2, 3])),
    real(
      (a) => {
        const { Q, R } = la.qr(a, 'complete');
        return [R, Q.slice(':', ':2'), projector(Q.slice(':', '2:'))];
      },
      [4, 2],
    ),
  ],
  svd: [
    ...oblongs((a) => ofTriples(la.svd(a))),
    once(real((a) => la.svd(a, false), [4, 2])),
    once(real((a) => la.svd(a).S, [2, 4])),
    at(
      (a) => la.svd(a).U.slice(':', 0).square(),
      [
        [2, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
      ],
      { order: 1 },
    ),
  ],
  svdvals: oblongs(la.svdvals),
  eigh: [
    ...squares((a) => ofPairs(la.eigh(hermitian(a)))),
    once(real((a) => la.eigh(hermitian(a), 'U').eigenvalues, [3, 3])),
    at(
      (a) => la.eigh(hermitian(a)).eigenvectors.slice(':', 2).square(),
      [
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 1],
      ],
      { order: 1 },
    ),
  ],
  eigvalsh: squares((a) => la.eigvalsh(hermitian(a), 'U')),
  eig: squares((a) => ofPairs(la.eig(a))),
  eigvals: squares(la.eigvals),
  pinv: [
    ...oblongs(la.pinv),
    at(la.pinv, ORTHOGONAL),
    at((a) => la.pinv(a, 0.5), RANK_TWO),
    once(complex((a) => la.pinv(a, 0.99), [2, 3])),
    once(real((u, v) => la.pinv(la.outer(u, v), 1e-9), [3], [2])),
  ],
  lstsq: [
    real(la.lstsq, [3, 2], [3]),
    once(complex(la.lstsq, [2, 3], [2, 1])),
    once(real((a, b) => la.lstsq(a, b, 0.99), [3, 2], [2, 3, 1])),
    at((a) => ({ ...la.lstsq(a, [1, 2, 4]), s: [] }), ORTHOGONAL, { order: 1 }),
  ],
  polyfit: [once(real((x, y, w) => la.polyfit(x, y, 2, { w }), [4], [4], [4]))],
  expm: [
    uncompiled(complex(la.expm, [2, 2])),
    at(
      la.expm,
      [
        [
          [0, 0],
          [0, 0],
        ],
        [
          [1, 9],
          [-8, 0],
        ],
      ],
      { order: 1, compiles: false },
    ),
  ],
  matrixPower: [0, 1, 5, -2].map((n) => once(complex((a) => la.matrixPower(a, n), [2, 2]))),
  cond: [2, -2, 1, 'fro'].map((p) => once(real((a) => la.cond(a, p), [2, 2]))),
  vectorNorm: [2, 1, 0, 3, 0.5, -2, Infinity].map((ord) =>
    once(complex((x) => la.vectorNorm(x, { ord }), [3])),
  ),
  matrixNorm: [
    ...['fro', 'nuc', 2, -2, 1, -Infinity].map((ord) =>
      once(real((a) => la.matrixNorm(a, { ord }), [2, 3])),
    ),
    at((a) => la.matrixNorm(a, { ord: 'nuc' }), IDENTITY, { order: 1 }),
  ],
  norm: [real((x) => la.norm(x, 3, 0), [2, 2]), at((x) => la.norm(x, 3), [0, 0], { order: 1 })],
  matmul: [once(complex(la.matmul, [2, 2], [2]))],
  tensordot: [once(real((a, b) => la.tensordot(a, b, 1), [2, 2], [2]))],
  matrixTranspose: [once(complex(la.matrixTranspose, [2, 1]))],
  cross: [once(complex(la.cross, [3], [3]))],
  diagonal: [once(real((a) => la.diagonal(a, { offset: 1 }), [2, 3]))],
  trace: [once(complex(la.trace, [2, 2]))],
  outer: [once(complex(la.outer, [2], [2]))],
  vecdot: [complex(la.vecdot, [2], [2])],
};

test('every function of linalg has rows', () => {
  assert.deepEqual([...Object.keys(ROWS), ...GIVE_NO_FLOATS].sort(), Object.keys(la).sort());
});

for (const [name, rows] of Object.entries(ROWS))
  for (const [i, row] of rows.entries())
    test(`the gradient of ${name}, row ${i}`, () => checkGradients(...row));

const assertClose = (found, expected) =>
  assert.ok(found.allClose(Tensor.from(expected, found.dtype)), `${found}`);

test('a symmetric argument gets a symmetric gradient, as in PyTorch', () => {
  const a = Tensor.from([
    [4, 2],
    [2, 4],
  ]);
  assertClose(grad((x) => la.cholesky(x).slice(1, 0))(a), [
    [-0.125, 0.25],
    [0.25, 0],
  ]);
  assertClose(grad((x) => la.eigvalsh(x).slice(0))(a), [
    [0.5, -0.5],
    [-0.5, 0.5],
  ]);
});

test('a replay of the gradient of det notices a singular matrix', () => {
  const cofactors = compile(grad(la.det));
  for (const dtype of ['fp16', 'fp32']) {
    assertClose(
      cofactors(
        Tensor.from(
          [
            [1, 2],
            [3, 4],
          ],
          dtype,
        ),
      ),
      [
        [4, -3],
        [-2, 1],
      ],
    );
    assertClose(
      cofactors(
        Tensor.from(
          [
            [1, 2],
            [2, 4],
          ],
          dtype,
        ),
      ),
      [
        [4, -2],
        [-2, 1],
      ],
    );
  }
});

test('a singular or NaN matrix spoils only its own gradient of a determinant', () => {
  const batch = doubles([
    IDENTITY,
    [
      [0, 0],
      [0, 0],
    ],
    [
      [Number.NaN, 0],
      [0, 1],
    ],
  ]);
  for (const fn of [la.det, (a) => la.slogdet(a).logabsdet]) {
    assertClose(grad((a) => fn(a).slice(0))(batch).sum(0), IDENTITY);
    assert.ok(
      grad((a) => fn(a).sum())(batch)
        .slice(2)
        .isNaN()
        .all()
        .item(),
    );
  }
});

test('NaN passes back through the rules that solve equations', () => {
  const functions = [(a) => la.solve(a, [1, 2]), la.cholesky, (a) => la.qr(a).R, la.eigvals];
  for (const fn of functions) {
    const found = grad((a) => np.real(fn(a)).sum().mul(Number.NaN))(doubles(IDENTITY));
    assert.ok(found.isNaN().all().item());
  }
});

test('the vectors of equal values have no finite gradient', () => {
  const found = grad((a) => la.eigh(a).eigenvectors.sum())(doubles(IDENTITY));
  assert.ok(!found.isFinite().all().item());
});

test('a result that depends on an arbitrary choice, or a singular factor, is refused', () => {
  const z = np.complex(doubles(RANK_TWO), doubles(NILPOTENT));
  const tall = doubles([[1], [2], [3]]);
  const refusals = [
    [(a) => np.imag(la.eigh(a).eigenvectors).sum(), z, /phase/],
    [(a) => np.imag(la.svd(a).U).sum(), z, /phase/],
    [(a) => la.svd(a).U.slice(0, 1), tall, /fullMatrices/],
    [(a) => la.qr(a, 'complete').Q.slice(1, 2), tall, /reduced/],
    [(a) => la.qr(a).R.sum(), doubles(NILPOTENT), /qr and lu have no gradient/],
  ];
  for (const [fn, a, message] of refusals)
    assert.throws(() => grad(fn)(a), { code: 'linalg', message });
});
