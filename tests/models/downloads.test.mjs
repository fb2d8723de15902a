// Runs a model's command as a user would, against a mock hub.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { temporaryFolder } from '../js/io/files.mjs';
import { ANSWERS, COMMIT, startHub } from './mock-hub.mjs';
import { TINY_BERT } from './tiny-bert.mjs';
import { until } from './until.mjs';

const MODEL = 'someone/tiny';
const WEIGHTS = 'model.safetensors';
const homes = temporaryFolder();

async function setUp(t) {
  const hub = await startHub(t, MODEL, TINY_BERT);
  const home = fs.mkdtempSync(path.join(homes, 'home-'));
  const cache = path.join(home, 'hub', 'models--someone--tiny');

  /** A promise of how the command ended, with the running process as its `child`. */
  function run({ model = MODEL, ...variables } = {}) {
    const script = fromRoot('examples/models/search.mjs');
    const args = [script, 'kitten', 'taxes', 'kitten', '--threads', '1', '--model', model];
    const env = { HOME: home, HF_HOME: home, HF_ENDPOINT: hub.origin, ...variables };
    let child;
    const ending = new Promise((resolve) => {
      child = execFile(process.execPath, args, { cwd: home, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, signal: error?.signal, stdout, stderr }),
      );
    });
    t.after(() => child.kill());
    return Object.assign(ending, { child });
  }

  async function succeeds(options) {
    const { code, stdout, stderr } = await run(options);
    assert.deepEqual([code, stderr], [0, '']);
    assert.match(stdout, /^1\.000 kitten\n\S+ taxes\n$/);
  }

  async function fails(message, options) {
    const { code, stderr } = await run(options);
    assert.match(stderr, message);
    assert.equal(code, 1);
  }

  const blobs = () => fs.readdirSync(path.join(cache, 'blobs'));
  return { hub, home, cache, blobs, run, succeeds, fails };
}

test("files go once into HF_HOME, laid out as Python's client does", async (t) => {
  const { hub, cache, succeeds } = await setUp(t);
  await succeeds({ HF_ENDPOINT: `${hub.origin}/` });
  await succeeds();
  assert.deepEqual(hub.downloads.toSorted(), Object.keys(TINY_BERT).sort());
  assert.equal(fs.readFileSync(path.join(cache, 'refs/main'), 'utf8'), COMMIT);
  for (const [name, bytes] of Object.entries(TINY_BERT))
    assert.deepEqual(fs.readFileSync(path.join(cache, 'snapshots', COMMIT, name)), bytes);
});

test('offline, a new model says why it fails and a cached one works', async (t) => {
  const { hub, succeeds, fails } = await setUp(t);
  const hangUp = (response) => response.destroy();
  hub.answers.api = hangUp;
  await fails(/config\.json of someone\/tiny: http:\S+ cannot be reached .*use a folder/);
  await fails(/not in the cache, and HF_HUB_OFFLINE is set/, { HF_HUB_OFFLINE: '1' });
  hub.answers.api = ANSWERS.html;
  await fails(/HTML page/);
  hub.answers = {};
  await succeeds();
  for (const api of [hangUp, ANSWERS.html, ANSWERS.down, ANSWERS.silence]) {
    hub.answers = { api };
    await succeeds();
  }
  hub.requests = [];
  await succeeds({ HF_HUB_OFFLINE: '1' });
  assert.deepEqual(hub.requests, []);
});

test('Ctrl-C ends a download and leaves no partial file', async (t) => {
  const { hub, blobs, run, succeeds } = await setUp(t);
  hub.answers[WEIGHTS] = ANSWERS.stall;
  const running = run();
  await until(() => hub.downloads.includes(WEIGHTS) && blobs().length === 4);
  running.child.kill('SIGINT');
  assert.equal((await running).signal, 'SIGINT');
  assert.equal(blobs().length, 3);
  hub.answers = {};
  await succeeds();
});

test('a gated model takes HF_TOKEN, or the saved token', async (t) => {
  const { hub, home, cache, succeeds, fails } = await setUp(t);
  hub.token = 'hf_madeUp';
  await fails(/answered 401.*HF_TOKEN/);
  await succeeds({ HF_TOKEN: hub.token });
  fs.rmSync(cache, { recursive: true });
  fs.writeFileSync(path.join(home, 'token'), `${hub.token}\n`);
  await succeeds();
});

for (const [index, name] of [
  [0, 'config.json'],
  [3, WEIGHTS],
]) {
  test(`a bad answer for ${name} is not kept`, async (t) => {
    const { hub, blobs, succeeds, fails } = await setUp(t);
    const messages = {
      html: /HTML/,
      otherJson: /damaged/,
      short: /damaged/,
      cut: /cut short/,
      down: /503/,
    };
    for (const [kind, message] of Object.entries(messages)) {
      hub.answers[name] = ANSWERS[kind];
      await fails(message);
      assert.equal(blobs().length, index, kind);
    }
    hub.answers = {};
    await succeeds();
  });
}

test('a folder, mistyped or not, is never sent to the hub', async (t) => {
  const { hub, home, succeeds, fails } = await setUp(t);
  const folder = path.join(home, 'mine', 'tiny');
  fs.mkdirSync(folder, { recursive: true });
  await fails(/has no config\.json/, { model: folder });
  for (const [name, bytes] of Object.entries(TINY_BERT))
    fs.writeFileSync(path.join(folder, name), bytes);
  await succeeds({ model: 'mine/tiny' });
  for (const model of ['./tinny', '../tinny', 'tinny', 'mine/tinny', 'a/b/c', `${folder}x`])
    await fails(/There is no folder/, { model });
  assert.deepEqual(hub.requests, []);
  await fails(/answered 404; check the name/, { model: 'someone/tinny' });
});
