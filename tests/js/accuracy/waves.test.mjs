import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { ulpsFrom, waves } from '../support/exact.mjs';
import { createRandom } from '../support/random.mjs';

const random = createRandom(5);
const fraction = () => random.next() + random.next() * 2 ** -32;
const draws = (make) => Array.from({ length: 4000 }, make);
const angles = [
  ...draws(() => (fraction() - 0.5) * 14),
  ...draws(() => 2 ** (fraction() * 70 - 40)),
  // Where the reduction cancels, and where the series are at their worst.
  ...draws(() => (random.int(1, 2 ** random.int(1, 22)) * Math.PI) / 2),
  ...draws(() => ((random.int(0, 40) + 0.5 + (fraction() - 0.5) / 20) * Math.PI) / 2),
];
const exact = angles.map(waves);

for (const op of ['sin', 'cos', 'tan']) {
  test(`fp64 ${op} is within 1 ULP`, (t) => {
    const errors = Tensor.from(angles, 'fp64')
      [op]()
      .toArray()
      .map((value, i) => ulpsFrom(value, exact[i][op]));
    const worst = Math.max(...errors);
    t.diagnostic(`the worst is ${worst.toFixed(3)}`);
    assert.ok(worst < 1, `${worst} at ${angles[errors.indexOf(worst)]}`);
  });
}
