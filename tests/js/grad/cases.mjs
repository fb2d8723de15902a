// Turns a table of functions into tests of their gradients.
import { test } from 'node:test';
import { checkGradients, complexes, reals } from './differences.mjs';

const KINDS = { real: reals, complex: complexes };

/** A row is a function and its arguments' shapes. Squaring gives linear ops a second derivative. */
export function checkRows(rows, { kinds = ['real', 'complex'], ...options } = {}) {
  for (const [fn, ...shapes] of rows)
    test(`${fn} of ${JSON.stringify(shapes)}`.replace(/\s+/g, ' '), () => {
      const squared = (...args) => [fn(...args)].flat().map((y) => y.mul(y));
      for (const kind of kinds)
        checkGradients(squared, () => shapes.map((shape) => KINDS[kind](shape)), options);
    });
}
