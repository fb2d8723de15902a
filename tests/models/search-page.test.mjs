// Drives the semantic search page, with the real model.
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { modelFile } from '../../examples/models/files.mjs';
import { MINILM } from '../../examples/models/minilm.mjs';
import { startDemo } from '../browser/demo.mjs';
import { visit } from '../browser/visit.mjs';
import { temporaryFolder } from '../js/io/files.mjs';

const files = {};
for (const name of ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'])
  files[name] = fs.readFileSync(await modelFile(MINILM, name));
const demo = await startDemo();

test('it finds a sentence by its meaning, after a download and from the cache', async (t) => {
  const { page, open, fill, see } = await visit(t, demo, files);
  for (const label of [/^Download/, /saved/]) {
    await open('search.html');
    await see('[name=download]', label);
    await page.click('[name=download]');
    await fill('#text', 'Taxes are due in April. The kitten naps on the sofa. The train was late.');
    await fill('#query', 'a sleepy pet');
    await see('.results li:first-child', /The kitten naps on the sofa\.$/);
  }
});

test('it takes the model from a folder', async (t) => {
  const folder = temporaryFolder();
  for (const [name, bytes] of Object.entries(files))
    fs.writeFileSync(path.join(folder, name), bytes);
  const { page, open, see } = await visit(t, demo);
  await open('search.html');
  await page.setInputFiles('[type=file]', folder);
  await see('#matches [role=status]', /^Searched \d+ sentences/);
});
