import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Shape, Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
import { ENTRIES } from '../../scripts/lib/entries.mjs';
import { ONNX_PAGE, withOperatorTable } from '../../scripts/lib/operator-table.mjs';
import { readIfPresent } from '../../scripts/lib/project.mjs';
import { buildReference, REFERENCE } from '../../scripts/lib/reference.mjs';

const page = readIfPresent(REFERENCE).replaceAll('\r\n', '\n');
const namesOf = (object) =>
  Object.getOwnPropertyNames(object).filter(
    (name) => !/^(constructor|length|name|prototype)$/.test(name),
  );

it('the reference is what the sources give', () => {
  assert.ok(page === buildReference().trim(), 'run `node scripts/build-reference.mjs`');
});

it('the table of ONNX operators is what the sources give', () => {
  const found = readIfPresent(ONNX_PAGE).replaceAll('\r\n', '\n');
  assert.ok(found === withOperatorTable().trim(), 'run `node scripts/build-reference.mjs`');
});

it('the reference has everything that the package exports', async () => {
  const entries = await Promise.all(ENTRIES.map(({ specifier }) => import(specifier)));
  const names = [
    ...entries.flatMap(Object.keys),
    ...namesOf(Tensor.prototype),
    ...namesOf(Tensor).map((name) => `Tensor.${name}`),
    ...namesOf(Shape).map((name) => `Shape.${name}`),
  ];
  const missing = names.filter((name) => !new RegExp(`^(- \`|### )${name}\\b`, 'm').test(page));
  assert.deepEqual(missing, []);
});

it('the table of NumPy names uses only members that exist', () => {
  const ours = readIfPresent('docs/numpy.md').match(
    /(?<=^\|.*\| .*)\b(Tensor|a|np)\.\w+(?=[^|]*\|$)/gm,
  );
  assert.ok(ours.length > 25);
  const owners = { Tensor, np, a: Tensor.zeros([1]) };
  assert.deepEqual(
    ours.filter((use) => !(use.split('.')[1] in owners[use.split('.')[0]])),
    [],
  );
});
