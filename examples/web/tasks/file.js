import { describe } from './describe.js';
import { load, scope } from './library.js';

let opened = new Map();

/** Reads an npy, npz or safetensors file in place of the last one, and names its entries. */
export async function openFile(file, { onProgress, signal }) {
  const { tensors, skipped = [] } = await load(file, { onProgress, signal });
  // A later file may have been opened meanwhile.
  signal.throwIfAborted();
  for (const tensor of opened.values()) tensor.dispose();
  opened = tensors;
  return { found: [...tensors.keys()], skipped: [...skipped] };
}

export const inspectTensor = (name) => scope(() => describe(opened.get(name)));
