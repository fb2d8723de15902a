import { Tensor } from 'synor-tensor';
import { MINILM, openMiniLm } from '../../models/minilm.mjs';
import { serve } from '../lib/worker-calls.js';
import { startEngine } from '../tasks/engine.js';
import { isSaved, openFromFolder, openFromHub } from './model-files.js';
import { sentencesOf } from './sentences.js';

const MATCHES = 5;
const vectors = new Map();
let embed;

async function loadModel(folder, task) {
  const open = (files) => openMiniLm(files, 'q8_0');
  const opened = await (folder
    ? openFromFolder(folder, open, task)
    : openFromHub(MINILM, open, task));
  // Another model may have been loaded meanwhile.
  task.signal.throwIfAborted();
  embed = opened;
}

async function search({ text, query }, { report }) {
  const start = performance.now();
  const sentences = new Set(sentencesOf(text));
  if (!sentences.size || !query.trim()) return { matches: [] };
  const list = [...sentences];
  const known = [];
  for (const sentence of list) {
    if (!vectors.has(sentence)) await report(known.length / list.length);
    known.push(vectors.get(sentence) ?? embed(sentence));
    vectors.set(sentence, known.at(-1));
  }
  for (const sentence of vectors.keys()) if (!sentences.has(sentence)) vectors.delete(sentence);
  const { values, indices } = Tensor.stack(known)
    .matmul(embed(query))
    .topk(Math.min(MATCHES, list.length));
  const matches = indices
    .toArray()
    .map((index, rank) => ({ score: values.get(rank), sentence: list[index] }));
  return { matches, count: list.length, ms: performance.now() - start };
}

serve({ startEngine, isModelSaved: () => isSaved(MINILM), loadModel, search });
