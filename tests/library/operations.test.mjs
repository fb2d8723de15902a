// Every op that JavaScript has is callable from C, and the fuzzer reaches every C function.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { ensurePackage } from '../../scripts/lib/package-build.mjs';
import { fromRoot, readIfPresent } from '../../scripts/lib/project.mjs';
import { functions, membersOf } from './support/declarations.mjs';

await ensurePackage();
const { operations } = await import('synor-tensor/jobs');

const RENAMED = new Map([
  ['empty', 'allocate'],
  ['gru', 'recur'],
  ['isNaN', 'is_nan'],
  ['lstm', 'recur'],
  ['scalar', 'from_scalar'],
  ['to', 'cast'],
]);

/** Layers that JavaScript composes of other operations. */
const COMPOSED = 'binaryCrossEntropyWithLogits dropout embedding mseLoss oneHot'.split(' ');

const members = ['syn_unary_op', 'syn_binary_op', 'syn_reduce_op', 'syn_activation']
  .flatMap(membersOf)
  .map((name) => name.replace('ACTIVATION_', ''));
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function isInC(operation) {
  const name = `syn_${RENAMED.get(operation) ?? snakeCase(operation)}`;
  return functions.includes(name) || members.includes(name.toUpperCase());
}

test('each operation has a function or an enum member', () => {
  const missing = operations.filter(
    (operation) => !isInC(operation) && !COMPOSED.includes(operation),
  );
  assert.deepEqual(missing, []);
});

test('the table of renamed operations has no stale rows', () => {
  for (const name of [...RENAMED.keys(), ...COMPOSED]) assert.ok(operations.includes(name), name);
});

/** These change a setting or cannot fail, or else are reached through another function. */
const NOT_FUZZED = `as_strided_within can_cast data dtype_name host_tile_family is_contiguous retain
  set_allocator shape_is_scalar storage_release thread_count use_threads use_tile_family`;

test('the fuzz driver names every other public function', () => {
  const files = fs.readdirSync(fromRoot('tests/c/driver'));
  const text = files.map((file) => readIfPresent(`tests/c/driver/${file}`)).join('\n');
  const named = new Set(text.match(/\bsyn_\w+/g));
  for (const name of NOT_FUZZED.split(/\s+/)) named.add(`syn_${name}`);
  assert.deepEqual(
    functions.filter((name) => !named.has(name)),
    [],
  );
});

test('the released members of each enum keep their values', () => {
  for (const [name, list] of Object.entries(
    JSON.parse(readIfPresent('tests/library/released-enums.json')),
  )) {
    const released = list.split(' ').map((member) => `SYN_${member}`);
    assert.deepEqual(membersOf(name).slice(0, released.length), released);
  }
});
