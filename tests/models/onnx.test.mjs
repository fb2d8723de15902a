// Real ONNX files against onnxruntime, on one thread and on two. `MODELS=piper` runs those that match.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { scope, Tensor } from 'synor-tensor';
import { readNpz, writeNpz } from 'synor-tensor/io';
import { loadModel } from 'synor-tensor/onnx';
import { useThreads } from 'synor-tensor/threads';
import { difference, MODELS } from '../../bench/onnx/models.mjs';
import { capture } from '../../scripts/lib/process.mjs';
import { onnxPython } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';

const models = MODELS.filter(({ name }) => new RegExp(process.env.MODELS ?? '', 'i').test(name));
const folder = temporaryFolder();
const place = (name) => path.join(folder, name);

function feedsOf({ feeds, length }) {
  const tensorOf = ([name, { values, shape, dtype }]) => [
    name,
    Tensor.from(values, { shape, dtype }),
  ];
  return Object.fromEntries(Object.entries(feeds(length)).map(tensorOf));
}

// For these, onnxruntime's answers with and without its optimiser are only at a cosine of about 0.99 to
// each other, and vary with the processor. Either will do.
const hasTwoAnswers = ({ name, isQuantized }) => !!isQuantized && name.startsWith('MiniLM');
const tensorsIn = (file) => readNpz(fs.readFileSync(place(file)));

const files = [];
for (const [i, model] of models.entries()) {
  files.push([await model.file(), !!model.isChaotic, hasTwoAnswers(model)]);
  fs.writeFileSync(place(`${i}.npz`), writeNpz(feedsOf(model)));
}
fs.writeFileSync(place('files.json'), JSON.stringify(files));
capture(onnxPython(), ['-B', 'tests/models/onnx_outputs.py', folder]);

for (const [i, each] of models.entries()) {
  test(each.name, async (t) => {
    const model = await loadModel(each.isChaotic ? place(`${i}.onnx`) : files[i][0]);
    t.after(() => model.dispose());
    const feeds = tensorsIn(`${i}.npz`);
    await useThreads(1);
    const found = model.run(feeds);
    const others = hasTwoAnswers(each) ? tensorsIn(`${i}.other.npz`) : undefined;
    for (const [name, expected] of tensorsIn(`${i}.out.npz`)) {
      assert.deepEqual(
        [found[name].dtype, found[name].shape],
        [expected.dtype, expected.shape],
        name,
      );
      const [ours, theirs] = [found[name], expected].map((tensor) => tensor.toTypedArray('fp32'));
      assert.ok(ours.every(Number.isFinite), `${name} is not finite`);
      const isOther = others && !difference(each, ours, others.get(name).toTypedArray('fp32'));
      if (name !== each.noise && !isOther)
        assert.equal(difference(each, ours, theirs), undefined, name);
    }
    await useThreads(2);
    scope(() => {
      for (const [name, again] of Object.entries(model.run(feeds)))
        assert.ok(again.equals(found[name]), `${name} has other bits on two threads`);
    });
  });
}
