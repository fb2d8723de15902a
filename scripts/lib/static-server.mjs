// Serves a folder on loopback, for the browser tests and for `npm run demo`.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * `only` lists the path prefixes to serve, `home` is where `/` redirects, and `headers` go with
 * every file. Port 0 is any free port.
 */
export async function serveFolder(folder, { only = ['/'], home, headers, port = 0 } = {}) {
  const server = createServer(async (request, response) => {
    try {
      // Parsing resolves any `..`, and the path is not decoded, so it stays inside the folder.
      const { pathname } = new URL(request.url, 'http://localhost');
      if (home && pathname === '/') return response.writeHead(302, { Location: home }).end();
      if (!only.some((prefix) => pathname.startsWith(prefix))) return response.writeHead(404).end();
      const file = path.join(folder, pathname, pathname.endsWith('/') ? 'index.html' : '');
      const body = await readFile(file);
      const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
      response.writeHead(200, { ...headers, 'Content-Type': type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
