// Stands in for the Hugging Face hub on loopback, and can misbehave as networks do.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

export const COMMIT = 'c0'.repeat(20);

/** Serves until the test `t` ends, and gives the origin. */
export async function listen(t, handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
const begin = (response, bytes) => response.writeHead(200, { 'Content-Length': bytes.length });

/** Ways to answer a request for `bytes`. */
export const ANSWERS = {
  whole: (response, bytes) => begin(response, bytes).end(bytes),
  html: (response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/html', 'Cache-Control': 'max-age=3600' })
      .end('<!doctype html><title>Sign in to the network</title>'),
  otherJson: (response) => response.end('{"error":"Too many requests"}'),
  short: (response, bytes) => response.end(half(bytes)),
  cut: (response, bytes) => begin(response, bytes).write(half(bytes), () => response.socket.end()),
  // It promises so much that only the client can end it.
  stall: (response, bytes) => begin(response, { length: 2 ** 40 }).write(half(bytes)),
  silence: () => {},
  down: (response) => response.writeHead(503).end(),
};

function entryOf([path, bytes]) {
  const size = bytes.length;
  const hash = (name, prefix = '') => createHash(name).update(prefix).update(bytes).digest('hex');
  const lfs = path.endsWith('.json') ? undefined : { oid: hash('sha256'), size };
  return { type: 'file', path, size, oid: hash('sha1', `blob ${size}\0`), lfs };
}

/**
 * Serves `files` as `model`, by redirects to a second origin. Set `answers[name]`, or `answers.api`,
 * to one of ANSWERS, and `token` to gate the files. `open` holds the unfinished downloads.
 */
export async function startHub(t, model, files) {
  const hub = { answers: {}, token: undefined, requests: [], downloads: [], open: new Set() };
  const answer = (name, response, bytes) => (hub.answers[name] ?? ANSWERS.whole)(response, bytes);
  const api = {
    [`/api/models/${model}/revision/main`]: { id: model, sha: COMMIT },
    [`/api/models/${model}/tree/${COMMIT}`]: Object.entries(files).map(entryOf),
  };

  hub.storage = await listen(t, (request, response) => {
    const name = request.url.slice(1);
    hub.downloads.push(name);
    hub.open.add(response.on('close', () => hub.open.delete(response)));
    answer(name, response.setHeader('Access-Control-Allow-Origin', '*'), files[name]);
  });
  hub.origin = await listen(t, (request, response) => {
    const [route] = request.url.split('?');
    hub.requests.push(route);
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (api[route]) return answer('api', response, Buffer.from(JSON.stringify(api[route])));
    const [, name] = route.match(`^/${model}/resolve/(?:main|${COMMIT})/(.+)`) ?? [];
    if (!files[name]) return response.writeHead(404).end();
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`)
      return response.writeHead(401).end();
    response.writeHead(302, { Location: `${hub.storage}/${name}` }).end();
  });
  return hub;
}
