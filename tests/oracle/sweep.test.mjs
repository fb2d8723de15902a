import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';
import * as library from 'synor-tensor';
import { opsByEntry } from '../../scripts/lib/definitions.mjs';
import { casesFile } from './cases.mjs';
import { runCases } from './run-cases.mjs';

/** The members that NumPy cannot judge, by the file in tests/js that covers them. */
const TESTED_ELSEWHERE = {
  'tensor/random.test.mjs': [
    ...['random', 'randn', 'uniform', 'normal', 'bernoulli', 'randperm'].map((n) => `Tensor.${n}`),
    'multinomial',
  ],
  'tensor/access.test.mjs': ['borrow'],
  'engine/lifetime.test.mjs': ['dispose', 'keep'],
};

const cases = JSON.parse(fs.readFileSync(casesFile(), 'utf8'));
const rows = new Map(cases.map(({ op }) => [op, []]));
for (const item of cases) rows.get(item.op).push(item);

function publicMembers() {
  const { Shape, Tensor } = library;
  const builtIn = ['constructor', 'prototype', 'length', 'name'];
  const names = (object) => Object.getOwnPropertyNames(object).filter((n) => !builtIn.includes(n));
  return [
    ...names(Tensor).map((name) => `Tensor.${name}`),
    ...names(Shape).map((name) => `Shape.${name}`),
    ...names(Tensor.prototype),
    ...Object.keys(Tensor.scalar(0)),
    'iterator',
  ];
}

describe('the table of NumPy cases', () => {
  it('has at least 20,000 cases', () => assert.ok(cases.length >= 20_000, `${cases.length}`));

  it('has a row for every public member', () => {
    const missing = publicMembers().filter((member) => !rows.has(member));
    assert.deepEqual(missing.sort(), Object.values(TESTED_ELSEWHERE).flat().sort());
  });

  it('has a row for every defined op', () => {
    const covered = [...rows.keys(), ...Object.values(TESTED_ELSEWHERE).flat()].map((name) =>
      name.replace('Tensor.', ''),
    );
    assert.deepEqual(
      Object.keys(opsByEntry().index).filter((name) => !covered.includes(name)),
      [],
    );
  });

  it('leaves members only to files that call them', () => {
    for (const [file, members] of Object.entries(TESTED_ELSEWHERE)) {
      const text = fs.readFileSync(new URL(`../js/${file}`, import.meta.url), 'utf8');
      for (const member of members) assert.ok(text.includes(`${member}(`), `${file}: ${member}`);
    }
  });

  it('fails an op that gives the wrong values, dtype or error', () => {
    const failures = (op, other) =>
      runCases(
        library,
        rows.get(op).map((item) => ({ ...item, op: other })),
      ).map(({ message }) => message);
    assert.match(`${failures('floor', 'trunc')}`, /element \d+ is/);
    assert.match(`${failures('expm1', 'exp')}`, /element \d+ is \S+ not \S+ to/);
    assert.match(`${failures('sum', 'mean')}`, /got fp32\S+ not int64/);
    assert.match(`${failures('sub', 'add')}`, /not a dtype error/);
  });
});

describe('agrees with NumPy', () => {
  for (const [op, row] of rows) {
    it(`${op}, in ${row.length} cases`, () => {
      const failures = runCases(library, row).map(({ message }) => message);
      assert.ok(
        !failures.length,
        [`${failures.length} failed`, ...failures.slice(0, 8)].join('\n'),
      );
    });
  }
});
