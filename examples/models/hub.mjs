// Downloads with Hugging Face's client, into the cache that it shares with Python's.
// Its `downloadFileToCacheDir` is not enough: it fails offline and on read-only mirrors, keeps
// whatever a server answers, and leaves a partial file behind.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as hub from '@huggingface/hub';
import { writeWhole } from './write-whole.mjs';

const { env } = process;
const hubUrl = (env.HF_ENDPOINT || hub.HUB_URL).replace(/\/+$/, '');
const isOffline = /^(1|on|true|yes)$/i.test(env.HF_HUB_OFFLINE);
// How long a silent hub may hold up a model that is in the cache.
const PATIENCE_MS = 5000;
const commits = new Map();

const readIfPresent = (file) =>
  fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : undefined;

/** The token in the environment, or the one that `hf auth login` saved. */
function accessToken() {
  const userCache = env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  const home = env.HF_HOME || path.join(userCache, 'huggingface');
  return env.HF_TOKEN || readIfPresent(env.HF_TOKEN_PATH || path.join(home, 'token'));
}

/** `fetch`, with failures that say what to do. */
async function request(url, options) {
  if (isOffline) throw new Error('it is not in the cache, and HF_HUB_OFFLINE is set');
  const response = await fetch(url, options).catch(({ cause, message }) => {
    throw new Error(`${hubUrl} cannot be reached (${cause?.message || message}); use a folder`);
  });
  const answered = `${hubUrl} answered`;
  if ([401, 403, 404].includes(response.status)) {
    const remedy = 'check the name, and set HF_TOKEN if the model is gated or private';
    throw new Error(`${answered} ${response.status}; ${remedy}`);
  }
  if (response.ok && response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error(`${answered} with an HTML page; the network may want you to sign in`);
  return response;
}

const connection = (signal) => ({
  hubUrl,
  accessToken: accessToken(),
  fetch: (url, options) => request(url, { ...options, signal }),
});

/** The model's latest commit or, if the hub does not say, the last one seen. */
async function findCommit(model, folder) {
  const ref = path.join(folder, 'refs', 'main');
  const known = readIfPresent(ref);
  try {
    const { sha } = await hub.modelInfo({
      ...connection(known ? AbortSignal.timeout(PATIENCE_MS) : undefined),
      name: model,
      revision: 'main',
      additionalFields: ['sha'],
    });
    if (!/^[0-9a-f]{40}$/.test(sha)) throw new Error(`${hubUrl} named no commit`);
    if (sha !== known) await writeWhole(ref, [sha]);
    return sha;
  } catch (error) {
    if (known) return known;
    throw error;
  }
}

/** The file's size, and the hash that names it: Git LFS's for a large file, or else Git's. */
async function findEntry(repo, revision, name) {
  for await (const entry of hub.listFiles({ ...connection(), repo, revision, recursive: true })) {
    if (entry.path !== name) continue;
    const { size, lfs, oid } = entry;
    const hash = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
    return { size, hash, etag: path.basename(lfs?.oid ?? oid) };
  }
  throw new Error('the model has no such file');
}

/** Passes a download on, shows how far it is, and throws at its end if it is not the file. */
async function* checked(chunks, name, { size, hash, etag }) {
  const show = (text) => process.stderr.isTTY && process.stderr.write(text);
  let loaded = 0;
  try {
    for await (const chunk of chunks) {
      hash.update(chunk);
      loaded += chunk.length;
      show(`\r${name}: ${(loaded / 1e6).toFixed(1)} of ${(size / 1e6).toFixed(1)} MB`);
      yield chunk;
    }
  } catch (error) {
    // The client's streams fail with a string if the request does.
    throw new Error(error instanceof Error ? 'the download was cut short; try again' : error);
  } finally {
    show('\n');
  }
  if (hash.digest('hex') !== etag) throw new Error('the download is damaged; try again');
}

async function cachedFile(repo, name) {
  const repoFolder = hub.getRepoFolderName({ type: 'model', name: repo });
  const folder = path.join(hub.getHFHubCachePath(), repoFolder);
  // Asked once, so that a model's files are all of one commit.
  if (!commits.has(repo)) commits.set(repo, await findCommit(repo, folder));
  const revision = commits.get(repo);
  const file = path.join(folder, 'snapshots', revision, name);
  if (fs.existsSync(file)) return file;

  const entry = await findEntry(repo, revision, name);
  const blob = path.join(folder, 'blobs', entry.etag);
  if (!fs.existsSync(blob)) {
    const downloadInfo = { ...entry, url: `${hubUrl}/${repo}/resolve/${revision}/${name}` };
    const content = await hub.downloadFile({ ...connection(), repo, path: name, downloadInfo });
    await writeWhole(blob, checked(content.stream(), name, entry));
  }
  link(blob, file);
  return file;
}

function link(blob, file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  try {
    fs.symlinkSync(path.relative(path.dirname(file), blob), file);
  } catch {
    // Another process was first, or this is Windows, where few users may make symbolic links.
    if (!fs.existsSync(file)) fs.linkSync(blob, file);
  }
}

/** The path of file `name` of a model on the hub, which is downloaded unless it is in the cache. */
export const hubFile = (model, name) =>
  cachedFile(model, name).catch((cause) => {
    throw new Error(`Cannot get ${name} of ${model}: ${cause.message}.`, { cause });
  });
