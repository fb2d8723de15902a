import { element } from '../lib/dom.js';

const SIZES = [64, 128, 256, 512, 1024];
const SIDES = { ours: 'synor-tensor', plain: 'Plain JavaScript' };

/** The chart is a table with bars in it, so that a screen reader gets the figures too. */
function drawChart(body, results) {
  const fastest = Math.max(...results.flatMap(Object.values));
  SIZES.forEach((_, index) => {
    const result = results[index];
    const row = body.rows[index];
    for (const [side, name] of Object.entries(SIDES)) {
      const bar = row.querySelector(`.${side}`);
      bar.style.setProperty('--share', result ? result[side] / fastest : 0);
      bar.replaceChildren(element('span', 'spoken', `${name} `), result?.[side].toFixed(1) ?? '');
    }
    row.lastChild.textContent = result ? `${(result.ours / result.plain).toFixed(1)}×` : '–';
  });
}

function chartRow(size) {
  const bars = Object.keys(SIDES).map((side) => element('div', `bar ${side}`));
  const heading = Object.assign(element('th', '', size), { scope: 'row' });
  return element('tr', '', heading, element('td', '', ...bars), element('td'));
}

/** Calls `onRunning(isRunning)` around a race, so that other work can keep out of its timings. */
export function mountBenchmark(panel, call, onRunning) {
  const [button, progress, body, status, alert] = [
    'button',
    'progress',
    'tbody',
    '[role=status]',
    '.error',
  ].map((selector) => panel.querySelector(selector));
  const idleLabel = button.textContent;
  let running;

  async function race(signal) {
    const results = [];
    progress.value = 0;
    drawChart(body, results);
    for (const size of SIZES) {
      status.textContent = `Multiplying ${size} × ${size} matrices…`;
      const onProgress = (done) => {
        progress.value = (results.length + done) / SIZES.length;
      };
      results.push(await call('benchmark', size, { signal, onProgress }));
      drawChart(body, results);
    }
  }

  button.addEventListener('click', async () => {
    if (running) return running.abort();
    running = new AbortController();
    onRunning(true);
    button.textContent = 'Cancel';
    alert.textContent = '';
    try {
      await race(running.signal);
      status.textContent = 'Done. The two sides’ products agree at every size.';
    } catch (error) {
      progress.value = 0;
      status.textContent = running.signal.aborted ? 'Cancelled.' : '';
      if (!running.signal.aborted) alert.textContent = error.message;
    }
    running = undefined;
    onRunning(false);
    button.textContent = idleLabel;
  });

  body.append(...SIZES.map(chartRow));
  drawChart(body, []);
}
