import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { capture } from '../../../scripts/lib/process.mjs';
import { python } from '../../../scripts/toolchain.mjs';
import { temporaryFolder } from '../io/files.mjs';

// By the eigenvectors of the covariance, which is another road than the example's.
const REFERENCE = `
import base64, json, numpy as np
digits = json.load(open("examples/data/digits.json"))
images, labels = (np.frombuffer(base64.b64decode(digits[key]["data"]), "i1") for key in ("images", "labels"))
pixels = images.reshape(-1, 64).astype(float)
values, vectors = np.linalg.eigh(np.cov(pixels.T))
axes = vectors[:, :-3:-1] * np.sign(vectors[np.abs(vectors).argmax(0), range(64)][:-3:-1])
scores = (pixels - pixels.mean(0)) @ axes
shares = values[:-3:-1] / values.sum()
print(json.dumps([shares.tolist(), (scores / np.abs(scores).max())[np.argsort(labels, stable=True)].tolist()]))
`;

it("the picture of the digits has each where NumPy's PCA puts it", () => {
  const file = path.join(temporaryFolder(), 'digits.svg');
  capture(process.execPath, ['examples/linalg/draw-digits.mjs', file]);
  const picture = fs.readFileSync(file, 'utf8');
  const [shares, scores] = JSON.parse(capture(python(), ['-c', REFERENCE]));
  for (const share of shares) assert.ok(picture.includes(`${(100 * share).toFixed(1)}%`));

  const groups = [...picture.matchAll(/<text fill="\S+" x="([^"]+)" y="([^"]+)"/g)];
  const [middle, reach] = [320, 276];
  for (const [axis, direction] of [1, -1].entries()) {
    const places = groups.flatMap((group) => group[axis + 1].split(' '));
    assert.equal(places.length, scores.length);
    const gaps = scores.map((score, i) => middle + direction * reach * score[axis] - places[i]);
    assert.ok(Math.max(...gaps.map(Math.abs)) < 0.51);
  }
});
