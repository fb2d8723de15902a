// The ops' definitions, from the built package, for whatever is derived from them.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { ENTRIES } from './entries.mjs';
import { fromRoot } from './project.mjs';

const require = createRequire(import.meta.url);
const bundleOf = (name) => fromRoot(`dist/node/${name}.cjs`);

/** What the other entries see of the main one. */
export const core = () => require(bundleOf('core'));

export const internalsOf = (name) => require(bundleOf(`${name}-core`)).internals;

/** The public ops of each entry that defines any, by name. */
export function opsByEntry() {
  const others = ENTRIES.filter(({ name }) => fs.existsSync(bundleOf(`${name}-core`)));
  return {
    index: core().ops,
    ...Object.fromEntries(others.map(({ name }) => [name, internalsOf(name).ops])),
  };
}

/** A parameter's default as users would write it, if it has one. */
export function defaultOf(op, name) {
  const { kind, fallback } = op.parameters.find((parameter) => parameter.name === name) ?? {};
  if (fallback === undefined) return undefined;
  return kind === 'dtype' ? `'${core().DTYPE_NAMES[fallback]}'` : String(fallback);
}
