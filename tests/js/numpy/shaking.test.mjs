// What a stock bundler keeps of the entry when one function is imported.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { buildSync } from 'esbuild';
import { root } from '../../../scripts/lib/project.mjs';

// A binary is embedded as text with the digits of base64.
const BINARY = /[A-Za-z0-9+/]{1000,}/g;
const CORE_IMPORT = /import(\{[^}]*\}from)?"\.\/core\.js";/g;

function bundled(names) {
  const { outputFiles } = buildSync({
    stdin: { contents: `export ${names} from 'synor-tensor/numpy';`, resolveDir: root },
    external: ['./core.js'],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const [{ text }] = outputFiles;
  const code = text.replace(BINARY, '');
  return { codeLength: code.replace(CORE_IMPORT, '').length, hasBinary: code !== text };
}

describe('one imported function', () => {
  const whole = bundled('*');

  it('brings nothing with a constant, so the entry runs no code at import', () => {
    const { codeLength } = bundled('{ pi }');
    assert.ok(codeLength < 200, `${codeLength} characters`);
  });

  for (const name of ['zeros', 'add', 'sum', 'roll', 'pad', 'einsum']) {
    it(`brings little code and no binary with ${name}, which only composes ops`, () => {
      const { codeLength, hasBinary } = bundled(`{ ${name} }`);
      assert.ok(codeLength < whole.codeLength / 4, `${codeLength} of ${whole.codeLength}`);
      assert.equal(hasBinary, false);
    });
  }

  for (const name of ['searchsorted', 'log10']) {
    it(`brings little code and the binary with ${name}, which has a kernel`, () => {
      const { codeLength, hasBinary } = bundled(`{ ${name} }`);
      assert.ok(codeLength < whole.codeLength / 4, `${codeLength} of ${whole.codeLength}`);
      assert.equal(hasBinary, true);
    });
  }
});
