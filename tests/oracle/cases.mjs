import fs from 'node:fs';
import { run } from '../../scripts/lib/process.mjs';
import { fromRoot, hashFiles, listFiles } from '../../scripts/lib/project.mjs';
import { python } from '../../scripts/toolchain.mjs';

/**
 * The path of the cases' JSON, which is made again when the generator or NumPy's pin changes. They are
 * the main entry's, or those of one file such as `numpy_sets.py`.
 */
export function casesFile(table) {
  const isUsed = (file) => file.endsWith(`/${table}`) || !/\/numpy_\w+\.py$/.test(file);
  const sources = listFiles(['tests/oracle'], /\.py$/).filter(isUsed);
  const hash = hashFiles([...sources, 'scripts/toolchain/versions.mjs']).slice(0, 16);
  const file = fromRoot('build/oracle', `${table ?? 'cases'}-${hash}.json`);
  if (!fs.existsSync(file))
    run(python(), ['-B', 'tests/oracle/generate.py', file, table ?? 'rows_*.py']);
  return file;
}
