import { formatNumber } from '../lib/format.js';
import { listenForPokes } from './pond.js';

// Times are added up over this many frames, as a browser's clock may be coarse.
const FRAMES_PER_READING = 20;
// Left alone for this many frames, the pond gets a raindrop.
const FRAMES_PER_RAINDROP = 120;
// A busy worker must not come back to a flood.
const MOST_WAITING_DROPS = 32;

function drawRates(panel, timings) {
  const sum = (pick) => timings.reduce((total, timing) => total + pick(timing), 0);
  const bars = [...panel.querySelectorAll('[data-way]')];
  const steps = sum(({ steps }) => steps);
  const rates = bars.map((bar) => (1000 * steps) / sum(({ ms }) => ms[bar.dataset.way]));
  if (!rates.every(Number.isFinite)) return false;
  bars.forEach((bar, index) => {
    bar.style.setProperty('--share', rates[index] / Math.max(...rates));
    bar.textContent = formatNumber(Number(rates[index].toPrecision(3)), 3);
  });
  const difference = formatNumber(Math.max(...timings.map(({ difference }) => difference)), 2);
  panel.querySelector('.agreement').textContent =
    `Compiled and eager agree exactly, and the plain loop to within ${difference}.`;
  return true;
}

/** Gives `hold(isHeld)`, which keeps the waves out of the worker while something else is timed. */
export function mountWaves(panel, call) {
  const [pond, canvas, play, calm, status, alert] = [
    '.pond',
    'canvas',
    '[name=play]',
    '[name=calm]',
    '[role=status]',
    '.error',
  ].map((selector) => panel.querySelector(selector));
  let isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  let [isOnScreen, isHeld, isLooping] = [false, false, false];
  let changes = { drops: [[0.4, 0.45]] };
  let timings = [];
  let quietFrames = 0;

  const isDue = () => isOnScreen && !document.hidden && !isHeld && (isPlaying || changes);

  async function frame() {
    quietFrames = changes ? 0 : quietFrames + 1;
    const isRaining = quietFrames % FRAMES_PER_RAINDROP === FRAMES_PER_RAINDROP - 1;
    const drops = isRaining ? [[Math.random(), Math.random()]] : [];
    const input = { drops, ...changes, advance: isPlaying };
    changes = undefined;
    const { image, timing } = await call('waveFrame', input);
    canvas.getContext('2d').putImageData(image, 0, 0);
    alert.textContent = '';
    if (timing) timings.push(timing);
    if (timings.length >= FRAMES_PER_READING && drawRates(panel, timings)) timings = [];
  }

  // Only one frame is ever asked for, so a slow worker slows the waves and builds no queue.
  async function loop() {
    isLooping = true;
    while (isDue()) {
      await new Promise(requestAnimationFrame);
      try {
        if (isDue()) await frame();
      } catch (error) {
        [isPlaying, changes, timings] = [false, undefined, []];
        alert.textContent = error.message;
        panel.querySelector('.agreement').textContent = '';
        update();
      }
    }
    isLooping = false;
  }

  function update() {
    play.textContent = isPlaying ? 'Pause' : 'Play';
    const text = isHeld ? 'Waiting for the benchmark to end.' : isPlaying ? '' : 'Paused.';
    if (status.textContent !== text) status.textContent = text;
    if (!isLooping) loop();
  }

  listenForPokes(pond, (point) => {
    changes = { ...changes, drops: [...(changes?.drops ?? []), point].slice(-MOST_WAITING_DROPS) };
    update();
  });
  play.addEventListener('click', () => {
    isPlaying = !isPlaying;
    alert.textContent = '';
    update();
  });
  calm.addEventListener('click', () => {
    changes = { calm: true, drops: [] };
    update();
  });
  document.addEventListener('visibilitychange', update);
  new IntersectionObserver((entries) => {
    isOnScreen = entries.at(-1).isIntersecting;
    update();
  }).observe(panel.querySelector('.card'));
  update();

  return function hold(value) {
    isHeld = value;
    update();
  };
}
