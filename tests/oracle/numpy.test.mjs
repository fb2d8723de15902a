// The sweep of the entries numpy, linalg and fft. TABLES=sets runs only numpy_sets.py.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import * as library from 'synor-tensor';
import * as fft from 'synor-tensor/fft';
import * as linalg from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';
import { describe as describeTable } from '../../examples/numpy/describe.mjs';
import { edges } from '../../examples/numpy/edges.mjs';
import { despike } from '../../examples/numpy/rolling.mjs';
import { listFiles } from '../../scripts/lib/project.mjs';
import { casesFile } from './cases.mjs';
import { runCases } from './run-cases.mjs';

const recipes = { describe: describeTable, despike, edges };
const tables = listFiles(
  ['tests/oracle'],
  RegExp(`/numpy_(${process.env.TABLES ?? '\\w+'})\\.py$`),
);
const cases = tables.flatMap((file) =>
  JSON.parse(fs.readFileSync(casesFile(path.basename(file)), 'utf8')),
);
const rows = new Map(cases.map(({ op }) => [op, []]));
for (const item of cases) rows.get(item.op).push(item);

it('has a row for every function', { skip: process.env.TABLES && 'only some tables run' }, () => {
  for (const [owner, entry] of Object.entries({ np, linalg, fft })) {
    const isMissing = ([name, value]) =>
      typeof value === 'function' && !rows.has(`${owner}.${name}`);
    assert.deepEqual(Object.entries(entry).filter(isMissing), []);
  }
});

describe('agrees with NumPy', () => {
  for (const [op, row] of rows) {
    it(`${op}, in ${row.length} cases`, () => {
      const failures = runCases({ ...library, np, linalg, fft, recipes }, row).map(
        ({ message }) => message,
      );
      assert.ok(
        !failures.length,
        [`${failures.length} failed`, ...failures.slice(0, 8)].join('\n'),
      );
    });
  }
});
