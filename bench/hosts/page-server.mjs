// Serves the jobs to a browser, bundled as a site would ship them, and the peers' wasm files.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { builtinModules } from 'node:module';
import { extname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { PEER_MODULES } from '../harness/packages.mjs';

const JOBS = fileURLToPath(new URL('../jobs/', import.meta.url));
const BROWSER_JOBS = ['contender.mjs', 'linear.mjs', 'minilm.mjs', 'simd-peak.mjs'];
const CONTENT_TYPES = { '': 'text/html', '.wasm': 'application/wasm' };
// Isolation gives the page a fine clock.
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

// A baseline gets today's adapter, which names entries that an older commit may lack.
const skipMissingEntries = {
  name: 'skip-missing-entries',
  setup(bundler) {
    bundler.onResolve({ filter: /^synor-tensor\// }, async (found) => {
      if (found.pluginData) return undefined;
      const { path, kind, resolveDir } = found;
      const { errors } = await bundler.resolve(path, { kind, resolveDir, pluginData: true });
      return errors.length ? { external: true } : undefined;
    });
  },
};

async function bundleJobs() {
  const { outputFiles } = await build({
    entryPoints: BROWSER_JOBS.map((file) => join(JOBS, file)),
    outdir: JOBS,
    write: false,
    bundle: true,
    // A page then loads its own contender only.
    splitting: true,
    format: 'esm',
    external: [...builtinModules, 'node:*'],
    plugins: [skipMissingEntries],
    logLevel: 'error',
  });
  const urlOf = (path) => `/${relative(JOBS, path).replaceAll(sep, '/')}`;
  return new Map(outputFiles.map(({ path, contents }) => [urlOf(path), contents]));
}

export async function servePages() {
  const files = await bundleJobs();
  files.set('/', '<!doctype html><title>bench</title>');

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const [, modulePath] = pathname.match(/^\/modules\/(.+)/) ?? [];
    const body = modulePath
      ? await readFile(join(PEER_MODULES, modulePath)).catch(() => undefined)
      : files.get(pathname);
    const type = CONTENT_TYPES[extname(pathname)] ?? 'text/javascript';
    response.writeHead(body ? 200 : 404, { ...ISOLATION, 'Content-Type': type });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  async function share(path) {
    const url = `/${files.size}${extname(path)}`;
    files.set(url, await readFile(path));
    return url;
  }
  return { share, url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
