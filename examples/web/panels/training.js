import { connect, superseding } from '../lib/worker-calls.js';
import { drawingPad } from './drawing-pad.js';
import { exampleDigit } from './example-digits.js';
import { lossChart } from './loss-chart.js';

const EPOCHS = 30;
const WORKER = new URL('../../../build/demo/training/worker.js', import.meta.url);

const percent = (share, digits) => `${(100 * share).toFixed(digits)}%`;

/** The pad and its answer. Gives `setReader(call)`, which reads the drawing again; without `call`, nothing reads. */
function mountReading(part) {
  const nextSignal = superseding();
  let call;
  let strokes;
  let examples = 0;

  function render(digit, remark) {
    // A screen reader would announce the same digit after every epoch.
    if (part('.digit').textContent !== `${digit}`) part('.digit').textContent = digit;
    part('.summary').textContent = remark;
  }

  async function read() {
    const signal = nextSignal();
    if (!call) return render('?', 'Train the network, and it will read your drawing.');
    if (strokes.length === 0) return render('?', 'Waiting for a drawing.');
    try {
      const chances = await call('readDrawing', strokes, { signal });
      const best = Math.max(...chances);
      render(chances.indexOf(best), `The network gives that a chance of ${percent(best, 0)}.`);
    } catch (error) {
      if (!signal.aborted) render('?', error.message);
    }
  }

  const show = drawingPad(part('.pad'), (drawn) => {
    // The pad goes on adding to its own list.
    strokes = structuredClone(drawn);
    render('?', 'Reading…');
    read();
  });
  const showExample = () => show(exampleDigit(examples++));
  part('[name=clear]').addEventListener('click', () => show([]));
  part('[name=example]').addEventListener('click', showExample);
  showExample();

  return function setReader(reader) {
    call = reader;
    return read();
  };
}

/** Each run has a worker of its own, so nothing is downloaded before the first, and none outlives the next. */
export function mountTraining(panel) {
  const part = (selector) => panel.querySelector(selector);
  const [button, status, figures, alert] = ['[name=train]', '.state', '.figures', '.error'].map(
    part,
  );
  const draw = lossChart(part('.losses'), EPOCHS);
  const setReader = mountReading(part);
  let worker;
  let running;

  async function train(signal) {
    const losses = [];
    draw(losses);
    setReader(undefined);
    worker?.terminate();
    worker = new Worker(WORKER, { type: 'module' });
    const call = connect(worker);

    function onProgress({ epoch, loss, accuracy }) {
      if (epoch === 1) status.textContent = 'Training…';
      figures.textContent =
        `Epoch ${epoch} of ${EPOCHS}: loss ${loss.toFixed(3)}, ` +
        `and ${percent(accuracy, 1)} of the held-out digits right.`;
      losses.push(loss);
      draw(losses);
      setReader(call);
    }
    await call('trainReader', EPOCHS, { signal, onProgress });
  }

  button.addEventListener('click', async () => {
    if (running) return running.abort();
    running = new AbortController();
    button.textContent = 'Stop';
    status.textContent = 'Loading…';
    figures.textContent = alert.textContent = '';
    try {
      await train(running.signal);
      status.textContent = 'Done. Now draw a digit.';
    } catch (error) {
      status.textContent = running.signal.aborted ? 'Stopped.' : '';
      if (!running.signal.aborted) alert.textContent = error.message;
    }
    running = undefined;
    button.textContent = 'Train';
  });
}
