import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineInfo } from 'synor-tensor';
import { useThreads } from 'synor-tensor/threads';
import { checkProgram, LARGE, SMALL } from './programs.mjs';

function checkPrograms(first, count, shapes) {
  const plans = Array.from({ length: count }, (_, i) => checkProgram(first + i, shapes));
  assert.ok(plans.filter((plan) => plan.includes('group over')).length > count * 0.8);
}

test('small random programs give the bits of their plain runs', () =>
  checkPrograms(0, 1500, SMALL));

test('so do large ones', () => checkPrograms(2000, 80, LARGE));

test('and large ones on two threads', async () => {
  await useThreads(2);
  checkPrograms(3000, 80, LARGE);
  assert.equal(engineInfo().threads, 2);
  await useThreads(1);
});
