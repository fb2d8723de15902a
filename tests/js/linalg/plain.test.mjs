// Plain numbers, which the fits must not round before they compute in doubles.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lstsq, polyfit } from 'synor-tensor/linalg';
import { assertRelative } from '../support/assertions.mjs';

test('lstsq finds that plain columns are dependent', () => {
  const { x, rank } = lstsq(
    [
      [0.1, 0.3],
      [0.2, 0.6],
      [0.7, 2.1],
    ],
    [1, 2, 3],
  );
  assert.equal(rank.item(), 1);
  assertRelative(x, [13 / 27, 13 / 9], 1e-6);
});

test('polyfit fits a line through plain time stamps', () => {
  const stamps = [0, 10, 20, 30].map((seconds) => 1.7e9 + seconds);
  assertRelative(polyfit(stamps, [1, 2, 3, 4], 1), [0.1, 1 - 1.7e8], 1e-6);
});
