// What a stock bundler makes of each entry, for a browser.
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { ENTRIES } from '../../scripts/lib/entries.mjs';
import { formatTable } from '../harness/format.mjs';

/** In gzipped bytes: for the main entry in all, and for another what it adds. */
const BUDGETS = {
  index: 131_000,
  compile: 30_000,
  fft: 30_000,
  grad: 110_000,
  linalg: 70_000,
  nn: 80_000,
  numpy: 70_000,
  // With the main entry's, 400 kB.
  onnx: 269_000,
};

const formatCount = (count) => count.toLocaleString('en-US');

function gzippedSize(specifiers) {
  const contents = specifiers.map((name, i) => `export * as entry${i} from '${name}';`).join('\n');
  const stdin = { contents, resolveDir: fileURLToPath(new URL('../..', import.meta.url)) };
  const { outputFiles } = buildSync({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length;
}

export const size = {
  title: 'Size',
  run() {
    const [main, ...others] = ENTRIES;
    const mainBytes = gzippedSize([main.specifier]);
    const sizes = [
      { ...main, bytes: mainBytes },
      ...others.map((entry) => ({
        ...entry,
        bytes: gzippedSize([main.specifier, entry.specifier]) - mainBytes,
      })),
    ];
    const rows = sizes.map(({ specifier, bytes }, i) => [
      specifier,
      (i ? '+' : '') + formatCount(bytes),
    ]);
    return {
      blocks: [formatTable(['Entry', 'Gzipped bytes'], rows)],
      verdicts: sizes
        .filter(({ name }) => name in BUDGETS)
        .map(({ name, specifier, bytes }) => ({
          met: bytes <= BUDGETS[name],
          text: `${specifier} takes at most ${formatCount(BUDGETS[name])} bytes gzipped: ${formatCount(bytes)}`,
        })),
    };
  },
};
