// Derives what JavaScript knows of the C from the headers, so that both share one source for
// constants, signatures and the layouts of structs.
import { SIDES } from './entries.mjs';
import { Failure } from './process.mjs';
import { listFiles, readIfPresent } from './project.mjs';

const ABI = 'js/engine/abi.ts';
const ROWS = 'src/ops/elementwise_ops.def';
const banner = (source) => `// Generated from ${source} by \`npm run build\`. Do not edit.\n`;

const codeOf = (files) =>
  files.map((file) => readIfPresent(file).replace(/\/\/.*/g, '')).join('\n');

const camelCase = (name) =>
  name
    .toLowerCase()
    .replace(/_(.)/g, (_, next) => next.toUpperCase())
    .replace(/Nan$/, 'NaN');
const typeName = (name) => camelCase(`_${name}`);

export function elementwiseHeader() {
  const enums = ['unary', 'binary'].map((kind) => {
    const names = codeOf([ROWS]).match(RegExp(`(?<=^${kind.toUpperCase()}\\()\\w+`, 'gm'));
    const members = names.map((name) => `  SYN_${name.toUpperCase()},\n`);
    return `typedef enum syn_${kind}_op {\n${members.join('')}} syn_${kind}_op;\n`;
  });
  const guard = '#ifndef SYNOR_ELEMENTWISE_OPS_H\n#define SYNOR_ELEMENTWISE_OPS_H\n';
  return {
    'include/synor/elementwise_ops.h': [banner(ROWS) + guard, ...enums, '#endif\n'].join('\n'),
  };
}

// The words that all of an enum's names start with, such as SYN_SLICE_.
function sharedPrefix(names) {
  let prefix = names[0].replace(/[^_]*$/, '');
  while (!names.every((name) => name.startsWith(prefix))) prefix = prefix.replace(/[^_]*_$/, '');
  return prefix;
}

function translateEnum([, tag, body]) {
  const members = [...body.matchAll(/(SYN_\w+)(?:\s*=\s*(\d+))?/g)];
  const prefix = sharedPrefix(members.map(([, name]) => name));
  let next = 0;
  const lines = members.map(([, name, given]) => {
    const value = given === undefined ? next : Number(given);
    next = value + 1;
    return `  ${camelCase(name.slice(prefix.length))}: ${value},\n`;
  });
  return `export const ${typeName(tag)} = {\n${lines.join('')}} as const;\n`;
}

const WORDS = { uint64_t: 2, int64_t: 2, syn_tensor: 22 };

/** Each field's name, its length in 32-bit words, and the word that it starts at. */
function fieldsOf(body) {
  let next = 0;
  return [...body.matchAll(/(?:const )?(\w+) ([^;]+);/g)].flatMap(([, type, declarators]) =>
    declarators.split(',').map((declarator) => {
      const [, pointer, name, count = 1] = declarator.match(/(\*?)(\w+)(?:\[(\d+)\])?/);
      const words = (pointer ? 1 : (WORDS[type] ?? 1)) * count;
      next += words;
      return { name, words, at: next - words, isBool: type === 'bool' };
    }),
  );
}

/** A function from a struct's fields to its words, and the C that holds the compiler to them. */
function translateStruct([, tag, body]) {
  const fields = fieldsOf(body);
  const typeOf = ({ words, isBool }) =>
    isBool ? 'boolean' : words > 1 ? 'readonly number[]' : 'number';
  const types = fields.map((field) => `${camelCase(field.name)}: ${typeOf(field)}`);
  const values = fields.map(
    ({ name, words, isBool }) =>
      `${isBool ? '+' : words > 1 ? '...' : ''}fields.${camelCase(name)}`,
  );
  const claim = (text) => `_Static_assert(${text}, "");\n`;
  const { at, words } = fields.at(-1);
  return {
    code: `export const pack${typeName(tag)} = (fields: { ${types.join('; ')} }): number[] =>\n  [${values.join(', ')}];\n`,
    claims: [
      ...fields.map(({ name, at }) => claim(`offsetof(syn_${tag}, ${name}) == ${4 * at}`)),
      claim(`sizeof(syn_${tag}) == ${4 * (at + words)}`),
    ].join(''),
  };
}

function wasmType(declaration) {
  if (/[*[]/.test(declaration)) return 'number';
  if (/int64_t/.test(declaration)) return 'bigint';
  return /^\s*void\b/.test(declaration) ? 'void' : 'number';
}

function signature([, result, name, parameters]) {
  const list = (parameters === 'void' ? [] : parameters.split(',')).map(
    (parameter) => `${camelCase(parameter.match(/(\w+)(\[\w*\])?$/)[1])}: ${wasmType(parameter)}`,
  );
  return `  ${name}(${list.join(', ')}): ${wasmType(result)};\n`;
}

/** The functions by the module that defines them. */
function byModule(functions) {
  const sources = { threads: ['src/wasm/threads.c'] };
  for (const side of SIDES) sources[side] = listFiles([`src/modules/${side}`], /\.c$/);
  const definitions = Object.entries(sources).map(([module, files]) => [
    module,
    codeOf(files).match(/(?<=^\w[\w *]*)\bsyn_\w+(?=\()/gm),
  ]);
  const modules = Object.fromEntries(['core', ...Object.keys(sources)].map((name) => [name, []]));
  for (const found of functions)
    modules[definitions.find(([, names]) => names.includes(found[2]))?.[0] ?? 'core'].push(found);
  return modules;
}

export function abiFiles() {
  const headers = [
    ...listFiles(['include', 'src/wasm'], /\.h$/),
    ...listFiles(['src'], /\/(relaxable|abi)\.h$/),
  ];
  const source = codeOf([...new Set(headers)]);
  // Only what the TypeScript uses is exported, so the linker drops what only C programs use.
  const uses = new Set(
    codeOf(listFiles(['js'], /\.ts$/).filter((file) => file !== ABI)).match(/\w+/g),
  );
  const isUsed = (declaration) => uses.has(declaration.split(' ')[2]);
  const all = (pattern) => [...source.matchAll(pattern)];

  const numbers = all(/#define SYN_(\w+) (\d+|\([-\d ]+\))\s*$/gm).map(
    ([, name, value]) => `export const ${name} = ${value};\n`,
  );
  const enums = all(/typedef enum syn_(\w+) \{([^}]*)\}/g).map(translateEnum);
  const structs = all(/typedef struct syn_(\w+) \{([^}]*)\}/g)
    .filter(([, tag]) => uses.has(`pack${typeName(tag)}`))
    .map(translateStruct);
  const functions = all(/^(\w[\w *]*?)\b(syn_\w+)\(([^)]*)\);/gm)
    .filter(([, , name]) => uses.has(name) || name.endsWith('_relaxable_kernel'))
    .sort((a, b) => (a[2] < b[2] ? -1 : 1));
  const modules = Object.entries(byModule(functions));
  const unused = modules.find(([, list]) => list.length === 0);
  if (unused) throw new Failure(`No TypeScript calls a function of the module ${unused[0]}.`);

  const interfaces = modules.map(
    ([name, list]) =>
      `export interface ${typeName(name)}Functions {\n${list.map(signature).join('')}}\n`,
  );
  const exports = Object.fromEntries(
    modules.map(([module, list]) => [module, list.map(([, , name]) => name)]),
  );
  return {
    [ABI]: [
      banner('the C headers'),
      numbers.filter(isUsed).join(''),
      ...enums.filter(isUsed),
      ...structs.map(({ code }) => code),
      ...interfaces,
    ].join('\n'),
    'src/wasm/exports.json': `${JSON.stringify(exports, null, 2)}\n`,
    'src/wasm/layouts.h': [
      `${banner('the C headers')}// ${ABI} lays these structs out so.\n#pragma once\n\n#include <synor/synor.h>\n`,
      ...structs.map(({ claims }) => claims),
    ].join('\n'),
  };
}
