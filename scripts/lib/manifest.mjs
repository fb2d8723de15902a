// Derives package.json's map of entries from the list of them.
import { ENTRIES, WORKERS } from './entries.mjs';
import { readIfPresent } from './project.mjs';

const typesOf = (source) => source.replace(/^js(.*)\.ts$/, './dist/types$1.d');

const conditionsOf = ({ name, source }) => ({
  types: { import: `${typesOf(source)}.mts`, default: `${typesOf(source)}.ts` },
  workerd: `./dist/workerd/${name}.js`,
  node: { import: `./dist/node/${name}.mjs`, default: `./dist/node/${name}.cjs` },
  module: `./dist/browser/${name}.js`,
  // Jest with jsdom says `browser` too, but can only `require`.
  browser: { import: `./dist/browser/${name}.js` },
  require: `./dist/node/${name}.cjs`,
  default: `./dist/browser/${name}.js`,
});

export function manifest() {
  const [main, ...others] = ENTRIES;
  const exports = Object.fromEntries([
    ['.', conditionsOf(main)],
    ...others.map((entry) => [`./${entry.name}`, conditionsOf(entry)]),
    ...Object.keys(WORKERS).map((name) => [`./${name}`, `./dist/browser/${name}`]),
    ['./engine.wasm', './dist/workerd/engine.wasm'],
    ['./package.json', './package.json'],
  ]);
  const types = Object.fromEntries(
    others.map(({ name, source }) => [name, [`${typesOf(source)}.ts`]]),
  );
  const whole = {
    ...JSON.parse(readIfPresent('package.json')),
    typesVersions: { '*': types },
    exports,
  };
  return { 'package.json': `${JSON.stringify(whole, null, 2)}\n` };
}
