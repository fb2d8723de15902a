import { element } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { superseding } from '../lib/worker-calls.js';
import { feedbackIn } from './feedback.js';

const row = ({ score, sentence }) =>
  element('li', '', element('span', 'score', score.toFixed(2)), sentence);

const summary = ({ count, ms }) =>
  count
    ? `Searched ${formatNumber(count)} sentence${count > 1 ? 's' : ''} in ${formatNumber(ms, 2)} ms.`
    : 'Give some text, and something to search for.';

/** Gives `search({ text, query })`, which takes the place of any search before it. */
export function mountMatches(panel, call) {
  const list = panel.querySelector('.results');
  const tell = feedbackIn(panel);
  const nextSignal = superseding();

  function show(matches, feedback) {
    list.replaceChildren(...matches.map(row));
    list.setAttribute('aria-busy', false);
    tell(feedback);
  }

  return async function search(input) {
    const signal = nextSignal();
    const onProgress = (progress) => tell({ status: 'Reading your text…', progress });
    list.setAttribute('aria-busy', true);
    onProgress(0);
    try {
      const found = await call('search', input, { signal, onProgress });
      show(found.matches, { status: summary(found) });
    } catch (error) {
      if (!signal.aborted) show([], { error });
    }
  };
}
