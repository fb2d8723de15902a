// `npm run demo`: serves the web example, first building the package if it must. Needs only Node.
// `npm run demo -- --port 8080` fixes the port, which is otherwise any free one.
import { parseArgs } from 'node:util';
import { ensureDependencies } from './lib/dependencies.mjs';
import { ensurePackage } from './lib/package-build.mjs';
import { Failure, main } from './lib/process.mjs';
import { root, writeAtomically } from './lib/project.mjs';
import { serveFolder } from './lib/static-server.mjs';

const SITE = {
  home: '/examples/web/',
  only: [
    '/examples/web/',
    '/examples/data/',
    '/examples/models/',
    '/build/demo/',
    '/dist/browser/',
  ],
  headers: {
    // Cross-origin isolation gives the page shared memory and a finer clock.
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
    'Cache-Control': 'no-cache',
  },
};

// Its output is as deep in the tree as its source, so that relative URLs hold.
async function bundleWorker(folder) {
  // Imported late, as a fresh clone has just installed it.
  const { build } = await import('esbuild');
  const entryPoints = [`examples/web/${folder}/worker.js`];
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints,
    bundle: true,
    format: 'esm',
    write: false,
  });
  writeAtomically(`build/demo/${folder}/worker.js`, outputFiles[0].text);
}

await main(async () => {
  const { port } = parseArgs({ options: { port: { type: 'string', default: '0' } } }).values;
  ensureDependencies();
  await ensurePackage();
  await Promise.all(['search', 'training'].map(bundleWorker));
  const { origin } = await serveFolder(root, { ...SITE, port: Number(port) }).catch((error) => {
    throw new Failure(`Cannot serve on port ${port}: ${error.message}`);
  });
  console.log(`The demo is at ${origin}${SITE.home}\nPress Ctrl+C to stop.`);
});
