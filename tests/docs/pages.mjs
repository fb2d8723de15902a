// The README and the docs, each with its JavaScript and TypeScript examples.
import { readFileSync } from 'node:fs';
import { fromRoot, listFiles } from '../../scripts/lib/project.mjs';

const EXAMPLE = /^```(js|ts)\n(.*?)^```/gms;

/** An example's `line` is that of its opening fence. */
export const pages = ['README.md', ...listFiles(['docs'], /\.md$/)].map((file) => {
  const text = readFileSync(fromRoot(file), 'utf8').replaceAll('\r\n', '\n');
  const examples = Array.from(text.matchAll(EXAMPLE), ({ 1: language, 2: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length,
  }));
  return { file, text, examples };
});
