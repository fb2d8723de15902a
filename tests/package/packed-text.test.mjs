import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import { packText } from '../../scripts/lib/packed-text.mjs';
import { fromRoot, readIfPresent } from '../../scripts/lib/project.mjs';

const { code } = transformSync(readIfPresent('js/platform/packed-text.ts'), { loader: 'ts' });
const { unpackText } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const BINARIES = {
  nothing: Buffer.alloc(0),
  'every byte, twice': Buffer.from(Array.from({ length: 512 }, (_, i) => i % 256)),
  'a run longer than one copy': Buffer.alloc(20_000, 7),
  'engine.wasm': fs.readFileSync(fromRoot('js/wasm/engine.wasm')),
  'core-relaxed.wasm': fs.readFileSync(fromRoot('js/wasm/core-relaxed.wasm')),
  'a megabyte of seeded noise and repeats': Buffer.from(
    Array.from({ length: 2 ** 20 }, (_, i) => (Math.imul(i % 70_001, i % 70_001) >> 9) % 251),
  ),
};

for (const [name, bytes] of Object.entries(BINARIES)) {
  test(`packed text gives back ${name}, and needs no escapes`, () => {
    const text = packText(bytes);
    assert.ok(bytes.equals(unpackText(text)));
    assert.ok(!/[^ -~]|["'`\\<]/.test(text));
  });
}
