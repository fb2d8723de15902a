// Fills in the table of ONNX operators, from the built package.
import { internalsOf } from './definitions.mjs';
import { readIfPresent } from './project.mjs';

export const ONNX_PAGE = 'docs/onnx.md';

export function withOperatorTable() {
  const rows = Object.entries(internalsOf('onnx').families).map(([family, tables]) => {
    const names = tables.flatMap(Object.keys).sort();
    return `| ${family} | ${names.map((name) => `\`${name}\``).join(', ')} |\n`;
  });
  const table = `| Family | Operators |\n| --- | --- |\n${rows.join('')}`;
  const page = readIfPresent(ONNX_PAGE).replaceAll('\r\n', '\n');
  return `${page.replace(/(?<=<!-- operators -->\n).*(?=<!-- end -->)/s, table)}\n`;
}
