import { element } from '../lib/dom.js';
import { formatBytes, formatNumber } from '../lib/format.js';
import { superseding } from '../lib/worker-calls.js';
import { onFileGiven } from './file-input.js';
import { drawHeatMap } from './heat-map.js';

// Laying out more text than this would stall the page, so it goes straight to the worker.
const MOST_SHOWN = 50_000;
const TYPING_PAUSE_MS = 250;
const PLACEHOLDER = '{"shape":[2],"dtype":"fp16","data":"AD4AwA=="}';

function facts({ shape, dtype, size, byteSize, nans, infinities, stats }) {
  const numbers = {
    Elements: size,
    Minimum: stats?.min,
    Maximum: stats?.max,
    Mean: stats?.mean,
    'Standard deviation': stats?.std,
    NaN: nans || undefined,
    Infinite: infinities || undefined,
  };
  return [
    ['Shape', `[${shape.join(', ')}]`],
    ['Dtype', dtype],
    ['Size', formatBytes(byteSize)],
    ...Object.entries(numbers)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, formatNumber(value)]),
  ].map(([name, text]) => element('div', '', element('dt', '', name), element('dd', '', text)));
}

function remark({ shape, size }) {
  if (size === 0) return 'This tensor is empty, so it has no statistics or heat map.';
  return shape.length === 0 ? 'This is a scalar: one element, and no axes.' : '';
}

export function mountPayload(panel, call) {
  const [input, status, alert, report] = ['textarea', '[role=status]', '.error', '.report'].map(
    (selector) => panel.querySelector(selector),
  );
  const names = panel.querySelector('select');
  const skippedNote = panel.querySelector('.skipped');
  const nextSignal = superseding();
  let typing;

  function render({ description, error }) {
    status.textContent = description ? remark(description) : '';
    alert.textContent = error?.message ?? '';
    input.setAttribute('aria-invalid', Boolean(error));
    report.hidden = !description;
    report.setAttribute('aria-busy', false);
    if (!description) return;
    report.querySelector('.facts').replaceChildren(...facts(description));
    drawHeatMap(report.querySelector('figure'), description);
  }

  /** Ends the last inspection, and takes away what it showed. Gives the signal of the next. */
  function begin() {
    clearTimeout(typing);
    status.textContent = 'Reading…';
    alert.textContent = '';
    input.setAttribute('aria-invalid', false);
    report.setAttribute('aria-busy', true);
    return nextSignal();
  }

  /** Takes away what told of the last file or paste. */
  function changeSource(placeholder = PLACEHOLDER) {
    names.parentElement.hidden = true;
    skippedNote.textContent = '';
    input.placeholder = placeholder;
  }

  /** Shows the description that `load(signal)` gives, or its error, unless a later one starts. */
  async function show(load) {
    const signal = begin();
    try {
      render({ description: await load(signal) });
    } catch (error) {
      if (!signal.aborted) render({ error });
    }
  }

  const inspect = (text, signal) =>
    /\S/.test(text) ? call('inspectPayload', text, { signal }) : undefined;

  const inspectChosen = (signal) => call('inspectTensor', names.value, { signal });

  async function inspectFile(file, signal) {
    input.value = '';
    changeSource(`Opened ${file.name}, of ${formatBytes(file.size)}.`);
    const onProgress = (done) => {
      status.textContent = `Reading… ${Math.round(100 * done)}%`;
    };
    const { found, skipped } = await call('openFile', file, { signal, onProgress });
    skippedNote.textContent = skipped.map(([name, why]) => `Skipped ${name}: ${why}`).join('\n');
    if (found.length === 0) throw new Error(`${file.name} holds no tensors.`);
    names.replaceChildren(...found.map((name) => new Option(name, name)));
    names.parentElement.hidden = false;
    return inspectChosen(signal);
  }

  onFileGiven(panel, (file) => show((signal) => inspectFile(file, signal)));
  names.addEventListener('change', () => show(inspectChosen));

  const showSample = (name) =>
    show(async (signal) => {
      changeSource();
      input.value = await call('samplePayload', name, { signal });
      return inspect(input.value, signal);
    });

  input.addEventListener('input', () => {
    begin();
    changeSource();
    typing = setTimeout(() => show((signal) => inspect(input.value, signal)), TYPING_PAUSE_MS);
  });

  input.addEventListener('paste', (event) => {
    const text = event.clipboardData.getData('text/plain');
    // A whole payload replaces the last one: joined to it, it could never be valid.
    if (/^\s*\{/.test(text)) input.select();
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    input.value = '';
    changeSource(`Pasted ${formatBytes(text.length)} of text, which is too long to show.`);
    show((signal) => inspect(text, signal));
  });

  for (const button of panel.querySelectorAll('button[value]'))
    button.addEventListener('click', () => showSample(button.value));
  showSample('ripple');
}
