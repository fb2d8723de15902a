import { test } from 'node:test';
import { checkGradients, reals } from './differences.mjs';

test('slice', () =>
  checkGradients(
    (x) => x.slice('1:', '::-2').mul(x.slice(0, ':2')),
    () => [reals([3, 4])],
  ));
