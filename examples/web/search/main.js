// The worker imports npm packages, so `npm run demo` bundles it.
import { connect } from '../lib/worker-calls.js';
import { mountEngine } from '../panels/engine.js';
import { mountMatches } from './matches-panel.js';
import { mountModel } from './model-panel.js';

const call = connect(
  new Worker(new URL('../../../build/demo/search/worker.js', import.meta.url), { type: 'module' }),
);
const [text, query] = ['#text', '#query'].map((id) => document.querySelector(id));
const search = mountMatches(document.querySelector('#matches'), call);
let isLoaded = false;

function update() {
  if (isLoaded) search({ text: text.value, query: query.value });
}

mountEngine(document.querySelector('#engine'), call);
mountModel(document.querySelector('#model'), call, () => {
  isLoaded = true;
  update();
});
for (const field of [text, query]) field.addEventListener('input', update);

// The page works without its sample.
const sample = await fetch('../models/passage.txt')
  .then((response) => (response.ok ? response.text() : ''))
  .catch(() => '');
text.value ||= sample;
update();
