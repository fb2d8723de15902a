// A model's files in a browser: from the hub through the Cache API, or from a folder.
// `open(files)` makes the model of them, and `task` has `onProgress` and `signal`.
import { load } from 'synor-tensor/io';

const REMEDY = 'Try again, or use a folder.';

/** `find(name)` gives a File. */
const filesFrom = (find, { onProgress, signal }) => ({
  async json(name) {
    const text = await (await find(name)).text();
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`${name} is not JSON.`);
    }
  },
  tensors: async (name) => (await load(await find(name), { onProgress, signal })).tensors,
});

async function download(url, { onProgress, signal }) {
  // Or the browser's own cache could give a bad answer again.
  const response = await fetch(url, { cache: 'no-store', signal }).catch(() => {
    throw new Error(`Cannot reach ${url}.`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  const total = Number(response.headers.get('content-length'));
  const chunks = [];
  let loaded = 0;
  function write(chunk) {
    chunks.push(chunk);
    loaded += chunk.length;
    onProgress({ loaded, total });
  }
  await response.body.pipeTo(new WritableStream({ write }), { signal }).catch(() => {
    throw new Error(`The download of ${url} was cut short.`);
  });
  return new Blob(chunks);
}

const urlOf = (model, name) => `https://huggingface.co/${model}/resolve/main/${name}`;

// A browser may have no cache or no room in it, and the model works without one.
const withCache = (use) =>
  globalThis.caches
    ?.open('models')
    .then(use)
    .catch(() => {});

/** The weights are read last, and so saved last. */
export const isSaved = async (model) =>
  Boolean(await withCache((cache) => cache.match(urlOf(model, 'model.safetensors'))));

/** Saves the files only once they have made a model, and drops saved ones that do not. */
export async function openFromHub(model, open, task) {
  const downloads = new Map();
  async function find(name) {
    const url = urlOf(model, name);
    const saved = await withCache(async (cache) => (await cache.match(url))?.blob());
    if (!saved) downloads.set(url, await download(url, task));
    return new File([saved ?? downloads.get(url)], name);
  }

  try {
    const opened = await open(filesFrom(find, task));
    await withCache(async (cache) => {
      for (const [url, blob] of downloads) await cache.put(url, new Response(blob));
    });
    return opened;
  } catch (error) {
    task.signal.throwIfAborted();
    await withCache(async (cache) => {
      for (const request of await cache.keys())
        if (request.url.startsWith(urlOf(model, ''))) await cache.delete(request);
    });
    throw new Error(`${error.message.replace(/\.?$/, '.')} ${REMEDY}`);
  }
}

export function openFromFolder(folder, open, task) {
  function find(name) {
    // Subfolders have files of the same names.
    const [file] = folder
      .filter((each) => each.name === name)
      .sort((a, b) => a.webkitRelativePath.length - b.webkitRelativePath.length);
    if (!file) throw new Error(`The folder has no ${name}.`);
    return file;
  }
  return open(filesFrom(find, task));
}
