import { element, svgElement } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { superseding } from '../lib/worker-calls.js';
import { drawingPad } from './drawing-pad.js';
import { exampleDigit } from './example-digits.js';

// Empty tiles hold the layout still while there is no drawing.
const BLANK = { pixels: [], neighbours: new Array(10).fill({ pixels: [] }) };

function thumbnail(pixels) {
  const cells = pixels.map((ink, i) =>
    svgElement('rect', { x: i % 8, y: i >> 3, width: 1, height: 1, opacity: ink / 16 }),
  );
  const attributes = { class: 'thumbnail', viewBox: '-1 -1 10 10', 'aria-hidden': true };
  return svgElement('svg', attributes, ...cells);
}

export function mountDigits(panel, call) {
  const part = (selector) => panel.querySelector(selector);
  const nextSignal = superseding();
  let examples = 0;

  function render({ digit, pixels, neighbours, ms }, remark) {
    const agrees = ({ label }) => digit !== undefined && label === digit;
    const tile = (one) =>
      element('li', agrees(one) && 'agrees', thumbnail(one.pixels), one.label ?? '–');
    part('.digit').textContent = digit ?? '?';
    part('.seen').replaceChildren(thumbnail(pixels));
    part('.neighbours').replaceChildren(...neighbours.map(tile));
    part('.summary').textContent =
      remark ??
      `${neighbours.filter(agrees).length} of the ${neighbours.length} nearest agree. ` +
        `Found in ${formatNumber(ms, 2)} ms.`;
  }

  const show = drawingPad(part('.pad'), async (strokes) => {
    const signal = nextSignal();
    part('.error').textContent = '';
    if (strokes.length === 0) return render(BLANK, 'Waiting for a drawing.');
    render(BLANK, 'Reading…');
    try {
      render(await call('classify', strokes, { signal }));
    } catch (error) {
      if (signal.aborted) return;
      render(BLANK, '');
      part('.error').textContent = error.message;
    }
  });

  const showExample = () => show(exampleDigit(examples++));
  part('[name=clear]').addEventListener('click', () => show([]));
  part('[name=example]').addEventListener('click', showExample);
  showExample();
}
