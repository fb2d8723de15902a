// What the public headers declare.
import { fromRoot } from '../../../scripts/lib/project.mjs';
import { outputOf } from './commands.mjs';

const header = fromRoot('include/synor/synor.h');
const flags = ['-fsyntax-only', '-Xclang', '-ast-dump=json', '-I', fromRoot('include')];
const { inner: declarations } = JSON.parse(outputOf(['clang', ...flags, '-x', 'c', header]));

const ofKind = (kind, nodes) => nodes.filter((node) => node.kind === kind);
const namesOf = (nodes) => nodes.map((node) => node.name);

export const functions = namesOf(ofKind('FunctionDecl', declarations)).sort();

export function membersOf(name) {
  const { inner } = ofKind('EnumDecl', declarations).find((node) => node.name === name);
  return namesOf(ofKind('EnumConstantDecl', inner));
}
