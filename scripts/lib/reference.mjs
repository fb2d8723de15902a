// Writes the API reference. Names, signatures and comments are the compiler's, and the defaults of
// parameters come from the ops' definitions, in the built package.
import { SyntaxKind } from 'typescript/ast';
import { API } from 'typescript/sync';
import { defaultOf, opsByEntry } from './definitions.mjs';
import { ENTRIES } from './entries.mjs';
import { fromRoot, root } from './project.mjs';

export const REFERENCE = 'docs/api.md';

const GROUP_MARK = '// ── ';

const oneLine = (text) =>
  text
    .split(/\s+/)
    .join(' ')
    .replaceAll('( ', '(')
    .replaceAll(', )', ')')
    .replaceAll('< ', '<')
    .replaceAll('] >', ']>')
    .trim();
const item = (signature, about) => `- \`${oneLine(signature)}\`${about ? `  \n  ${about}` : ''}`;
const indented = (text) => text.replace(/^/gm, '  ');
const listOf = (nodes) => Array.from(nodes ?? []);
const hasModifier = (node, kind) =>
  listOf(node.modifiers).some((modifier) => modifier.kind === kind);

// A variable's comment is on its statement.
const commentOf = (node) =>
  listOf((node.kind === SyntaxKind.VariableDeclaration ? node.parent.parent : node).jsDoc).at(-1);

function proseOf(node) {
  const parts = listOf(commentOf(node)?.comment).map((part) =>
    part.name ? `\`${part.name.getText()}\`` : part.text,
  );
  return oneLine(parts.join(''));
}

const isInternal = (node) =>
  listOf(commentOf(node)?.tags).some(({ tagName }) => tagName.text === 'internal');

function parameterText(parameter, op) {
  const name = parameter.name.getText();
  const fallback = op && defaultOf(op, name);
  return fallback === undefined
    ? parameter.getText()
    : `${name}: ${parameter.type.getText()} = ${fallback}`;
}

function signatureOf(node, name, op) {
  const type = node.type ? `: ${node.type.getText()}` : '';
  if (!node.parameters || node.kind === SyntaxKind.GetAccessor)
    return `${name}${node.postfixToken?.kind === SyntaxKind.QuestionToken ? '?' : ''}${type}`;
  const parameters = listOf(node.parameters).map((parameter) => parameterText(parameter, op));
  return `${name}${genericsOf(node)}(${parameters.join(', ')})${type}`;
}

function genericsOf({ typeParameters }) {
  return typeParameters
    ? `<${listOf(typeParameters)
        .map((each) => each.getText())
        .join(', ')}>`
    : '';
}

/** The members that have a comment, under the headings that the source gives their groups. */
function describeMembers(members, owner, ops) {
  return listOf(members).flatMap((member) => {
    const lines = member.getSourceFile().text.slice(member.pos, member.getStart()).split('\n');
    const group = lines.map((line) => line.trim()).find((line) => line.startsWith(GROUP_MARK));
    const heading = group ? [`\n#### ${group.slice(GROUP_MARK.length)}\n`] : [];
    if (!commentOf(member) || isInternal(member)) return heading;
    const own = member.name.getText().replace('[dispose]', '[Symbol.dispose]');
    const isOwners =
      hasModifier(member, SyntaxKind.StaticKeyword) ||
      member.parent.kind === SyntaxKind.ObjectLiteralExpression;
    const op = owner === 'Tensor' && Object.hasOwn(ops, own) ? ops[own] : undefined;
    return [
      ...heading,
      item(signatureOf(member, isOwners ? `${owner}.${own}` : own, op), proseOf(member)),
    ];
  });
}

function describeObject(node, name, ops) {
  const members = describeMembers(node.members ?? node.initializer?.properties, name, ops);
  return [`### ${name}\n\n${proseOf(node)}\n`, ...members, ''].join('\n');
}

function describeInterface(node, name) {
  const heritage = listOf(node.heritageClauses).map((clause) => ` ${clause.getText()}`);
  const fields = listOf(node.members).map((field) =>
    indented(item(signatureOf(field, field.name.getText()), proseOf(field))),
  );
  return [item(name + genericsOf(node) + heritage.join(''), proseOf(node)), ...fields].join('\n');
}

const describeAlias = (node, name) =>
  item(`${name}${genericsOf(node)} = ${node.type.getText().replace(/^\|/, '')}`, proseOf(node));
const describeFunction = (node, name, ops) =>
  item(signatureOf(node, name, ops[name]), proseOf(node));
const describeConstant = (node, name) =>
  item(`${name} = ${node.initializer.getText()}`, proseOf(node));

const PLAIN_VALUE = /^[\w.']+$/;

/** A variable that holds a plain value is listed with it, and any other as an object. */
const kindOf = ({ kind, initializer }) =>
  kind === SyntaxKind.VariableDeclaration && PLAIN_VALUE.test(initializer?.getText() ?? '')
    ? 'Constant'
    : SyntaxKind[kind];

const PARTS = [
  ['', { ClassDeclaration: describeObject, VariableDeclaration: describeObject }],
  ['### Constants\n\n', { Constant: describeConstant }],
  ['### Functions\n\n', { FunctionDeclaration: describeFunction }],
  [
    '### Types\n\n',
    { InterfaceDeclaration: describeInterface, TypeAliasDeclaration: describeAlias },
  ],
];

/** What an entry exports, as `[name, node]`, in the order of the sources. */
function declarationsOf(project, source) {
  const { checker, program } = project;
  const module = checker.getSymbolAtLocation(program.getSourceFile(fromRoot(source)));
  const found = checker.getExportsOfModule(module).flatMap((symbol) => {
    const nodesOf = ({ declarations }) => declarations.map((handle) => handle.resolve(project));
    const isAlias = nodesOf(symbol)[0].kind === SyntaxKind.ExportSpecifier;
    const nodes = nodesOf(isAlias ? checker.getAliasedSymbol(symbol) : symbol);
    // Of a function with overloads, the implementation is no signature.
    const shown = nodes.filter((node) => !isInternal(node) && !(node.body && nodes.length > 1));
    return shown.map((node) => [symbol.name, node]);
  });
  const placeOf = ([, node]) => `${node.getSourceFile().fileName} ${String(node.pos).padStart(9)}`;
  return found.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
}

function section(specifier, declarations, ops) {
  const parts = PARTS.map(([title, describers]) => {
    const texts = declarations.flatMap(
      ([name, node]) => describers[kindOf(node)]?.(node, name, ops) ?? [],
    );
    return texts.length ? `${title}${texts.join('\n')}\n` : '';
  });
  return [`## \`${specifier}\`\n`, ...parts].join('\n');
}

export function buildReference() {
  const api = new API({ cwd: root });
  try {
    const [project] = api
      .createSnapshot({ openProjects: [fromRoot('tsconfig.json')] })
      .getProjects();
    const ops = opsByEntry();
    const sections = ENTRIES.map(({ name, specifier, source }) =>
      section(specifier, declarationsOf(project, source), ops[name] ?? {}),
    );
    const intro =
      '# API reference\n\n`npm run build` writes this page from the types, and a test fails if it is stale.\n';
    return `${[intro, ...sections]
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trimEnd()}\n`;
  } finally {
    api.close();
  }
}
