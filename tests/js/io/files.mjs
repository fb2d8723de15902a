// Files from NumPy and safetensors themselves, and what those packages read.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { capture } from '../../../scripts/lib/process.mjs';
import { python } from '../../../scripts/toolchain.mjs';

const inPython = (...args) =>
  capture(python(), ['-B', '-W', 'ignore', 'tests/js/io/files.py', ...args]);

export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'synor-io-'));
  after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The paths of new `good`, `bad` and `mixed` files, which have foreign entries, by name. */
export function makeFiles() {
  const folder = temporaryFolder();
  inPython('make', folder);
  const list = (kind) =>
    Object.fromEntries(
      fs.readdirSync(path.join(folder, kind)).map((name) => [name, path.join(folder, kind, name)]),
    );
  return { good: list('good'), bad: list('bad'), mixed: list('mixed') };
}

export const readInPython = (files) => JSON.parse(inPython('read', ...files));

/** In the form that `readInPython` gives: each tensor's dtype, shape and a hash of its bytes. */
export function describeFile({ tensors, metadata = {}, skipped = tensors.skipped }) {
  const describe = (tensor) => [
    tensor.dtype,
    tensor.shape,
    createHash('sha256').update(tensor.toBytes()).digest('hex'),
  ];
  return {
    tensors: Object.fromEntries([...tensors].map(([name, tensor]) => [name, describe(tensor)])),
    metadata,
    ...(skipped?.size && { skipped: [...skipped.keys()].sort() }),
  };
}

/** A safetensors file with any header. */
export function safetensorsOf(header, data = []) {
  const text = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer),
    text,
    Buffer.from(data),
  ]);
}
