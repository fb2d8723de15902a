// Finds a model's files in Node: in a folder that the user names, or on the Hugging Face hub.
import fs from 'node:fs';
import path from 'node:path';
import { load } from 'synor-tensor/io';
import { hubFile } from './hub.mjs';

/** A path, or `OWNER/NAME` where OWNER is a folder, is the user's own and never goes to the hub. */
const isOnHub = (model) =>
  /^\w[\w.-]*\/\w[\w.-]*$/.test(model) && !fs.existsSync(path.dirname(model));

/** The path of file `name` of `model`, which is a folder or a name on the hub. */
export async function modelFile(model, name) {
  if (isOnHub(model)) return hubFile(model, name);
  if (!fs.existsSync(model))
    throw new Error(`There is no folder ${path.resolve(model)}. A name on the hub is OWNER/NAME.`);
  const file = path.join(model, name);
  if (!fs.existsSync(file)) throw new Error(`The folder ${model} has no ${name}.`);
  return file;
}

function readJson(file) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${error.message}`);
  }
}

/** What the models read their files through. */
export const filesOf = (model) => ({
  path: (name) => modelFile(model, name),
  json: async (name) => readJson(await modelFile(model, name)),
  tensors: async (name) => (await load(await modelFile(model, name))).tensors,
});
