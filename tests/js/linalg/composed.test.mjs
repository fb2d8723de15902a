// The compositions where NumPy overflows or loses digits, against answers in closed form.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import {
  cond,
  expm,
  matrixNorm,
  matrixPower,
  norm,
  polyfit,
  vecdot,
  vectorNorm,
} from 'synor-tensor/linalg';
import { assertFails, assertRelative } from '../support/assertions.mjs';

const doubles = (values) => Tensor.from(values, 'fp64');
const EXTREMES = [
  ['fp32', 2 ** 120, 5e-7],
  ['fp32', 2 ** -130, 5e-6],
  ['fp64', 2 ** 1015, 1e-15],
  ['fp64', 2 ** -1025, 1e-14],
];

describe('norms and condition numbers', () => {
  for (const [dtype, scale, tolerance] of EXTREMES) {
    it(`keep their digits in ${dtype} at ${scale.toPrecision(1)}`, () => {
      const scaled = (values) => doubles(values).mul(scale).to(dtype);
      for (const [ord, expected] of [
        [2, 50 ** 0.5],
        [3, 6],
        [-1, 60 / 47],
        [200, 5],
      ])
        assertRelative(norm(scaled([3, -4, 5]), ord), [expected * scale], tolerance, `ord ${ord}`);
      const matrix = scaled([
        [3, 0],
        [4, 5],
      ]);
      for (const [ord, expected] of [
        ['fro', 50 ** 0.5],
        [2, 45 ** 0.5],
        ['nuc', 80 ** 0.5],
      ])
        assertRelative(matrixNorm(matrix, { ord }), [expected * scale], tolerance, `ord ${ord}`);
      assertRelative([cond(matrix).item(), cond(matrix, 1).item()], [3, 21 / 5], tolerance);
    });
  }

  it('scale each vector on its own, and pass on what is not finite', () => {
    const rows = [
      [1e30, 0],
      [0, 1e-30],
      [0, 0],
      [1, Infinity],
      [NaN, Infinity],
    ];
    assertRelative(vectorNorm(rows, { ord: 3, axis: 1 }), [1e30, 1e-30, 0, Infinity, NaN], 1e-7);
  });
});

describe('expm', () => {
  it('does not square more often than a lopsided matrix needs', () => {
    const expected = [Math.E, 1e8 * Math.sinh(1), 0, 1 / Math.E];
    assertRelative(
      expm(
        doubles([
          [1, 1e8],
          [0, -1],
        ]),
      ),
      expected,
      2e-14,
    );
  });

  it('scales each matrix of a batch by its own norm', () => {
    const angles = [1e-3, 1, 3000];
    const turns = expm(
      doubles(
        angles.map((angle) => [
          [0, -angle],
          [angle, 0],
        ]),
      ),
    );
    for (const [i, angle] of angles.entries()) {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      assertRelative(turns.slice(i), [cos, -sin, sin, cos], 1e-14 * Math.max(angle, 0.1));
    }
  });

  it("meets Moler and Van Loan's matrix, on which the series cancels", () => {
    const [slow, fast] = [Math.exp(-1), Math.exp(-17)];
    const expected = [
      3 * fast - 2 * slow,
      1.5 * (slow - fast),
      4 * (fast - slow),
      3 * slow - 2 * fast,
    ];
    assertRelative(
      expm(
        doubles([
          [-49, 24],
          [-64, 31],
        ]),
      ),
      expected,
      1e-12,
    );
  });

  it('takes zeros, a nilpotent matrix and a fast decay', () => {
    assertRelative(
      expm([
        [0, 0],
        [0, 0],
      ]),
      [1, 0, 0, 1],
      0,
    );
    assertRelative(
      expm([
        [0, 6, 0],
        [0, 0, 6],
        [0, 0, 0],
      ]),
      [1, 6, 18, 0, 1, 6, 0, 0, 1],
      1e-6,
    );
    assertRelative(expm([[-1e30]]), [0], 0);
  });

  it('names the matrix that it cannot take', () => {
    assertFails(() => expm([[[1]], [[NaN]]]), 'linalg', 'at [1] of the batch', 'NaN');
    assertFails(() => expm([[[1]], [[2]], [[100]]]), 'linalg', 'at [2] of the batch', 'overflows');
  });
});

it('polyfit finds a parabola through twenty years in fp32', () => {
  const years = Tensor.arange(2000, 2020);
  assertRelative(polyfit(years, years.sub(2010).square(), 2), [1, -4020, 2010 ** 2], 1e-7);
});

it('matrixPower is exact on integers, and never gives its operand back', () => {
  const step = Tensor.from(
    [
      [1, 1],
      [1, 0],
    ],
    'int64',
  );
  assert.equal(matrixPower(step, 90).get(0, 1), 2880067194370816120n);
  assert.equal(matrixPower(step.to('uint8'), 20).get(0, 1), 6765);
  matrixPower(step, 1).fill(0);
  assert.equal(step.get(0, 0), 1n);
});

it('compile replays the compositions on new values', () => {
  const run = (a) => {
    const z = a.mul({ re: 1, im: 2 });
    const [x, y] = a;
    return [norm(a, 3, 1), cond(a, 1), matrixPower(a, -3), polyfit(x, y, 1), vecdot(z, z)];
  };
  const compiled = compile(run);
  for (const corner of [5, 7, 100]) {
    const a = Tensor.from([
      [1, corner],
      [3, 4],
    ]);
    const expected = run(a);
    for (const [i, found] of compiled(a).entries())
      assert.ok(found.allClose(expected[i]), `result ${i}`);
  }
});
