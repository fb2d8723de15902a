// Runs the examples of the README and the docs. A line that ends in `// → value` is an assertion.
// A `ts` block that asserts nothing may need another host, and is only type-checked.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { transformSync } from 'esbuild';
import { fromRoot, root } from '../../scripts/lib/project.mjs';
import { pages } from './pages.mjs';

const CLAIM = /^(\s*)(.+); \/\/ → (.+)$/gm;

const isRunnable = ({ language, code }) => language === 'js' || code.match(CLAIM);

function asProgram({ language, code }) {
  const claims = code.match(CLAIM)?.length ?? 0;
  const program = `import { deepStrictEqual } from 'node:assert';
    let checked = 0;
    ${code.replace(CLAIM, '$1deepStrictEqual($2, $3); checked++;')}
    deepStrictEqual(checked, ${claims});`;
  return language === 'ts' ? transformSync(program, { loader: 'ts' }).code : program;
}

for (const { file, text, examples } of pages) {
  describe(file, () => {
    for (const example of examples.filter(isRunnable)) {
      it(`the example on line ${example.line} does what it says`, () => {
        const options = { cwd: root, input: asProgram(example), stdio: 'pipe' };
        execFileSync(process.execPath, ['--input-type=module'], options);
      });
    }

    it('links only to files that exist', () => {
      for (const [, target] of text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
        assert.ok(existsSync(fromRoot(path.dirname(file), target)), target);
      }
    });
  });
}
