import { svgElement } from '../lib/dom.js';

const PLOT = { left: 30, right: 292, top: 8, bottom: 168 };
// Guessing among ten digits has a loss of ln 10, or 2.3, and the smoothed labels allow no less than 0.5.
// The scale is logarithmic.
const TICKS = [0.5, 1, 1.5, 2];
const [LEAST, MOST] = [0.5, 2.5];

function heightOf(loss) {
  const share = Math.log(loss / LEAST) / Math.log(MOST / LEAST);
  return PLOT.bottom + Math.min(1, Math.max(0, share)) * (PLOT.top - PLOT.bottom);
}

/** Draws the axes in `svg`, and gives `draw(losses)`, for the loss of each epoch so far. */
export function lossChart(svg, epochs) {
  const placeOf = (epoch) => PLOT.left + (epoch / epochs) * (PLOT.right - PLOT.left);
  const label = (x, y, anchor, text) => svgElement('text', { x, y, 'text-anchor': anchor }, text);
  for (const loss of TICKS) {
    const y = heightOf(loss);
    svg.append(svgElement('line', { x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }));
    svg.append(label(PLOT.left - 5, y + 4, 'end', loss));
  }
  for (const epoch of [0, epochs / 2, epochs])
    svg.append(label(placeOf(epoch), PLOT.bottom + 16, 'middle', epoch));
  const line = svg.appendChild(svgElement('polyline', {}));

  return function draw(losses) {
    const points = losses.map((loss, i) => [placeOf(i + 1), heightOf(loss)]);
    // The first point is repeated, so that one epoch leaves a dot.
    line.setAttribute('points', [...points.slice(0, 1), ...points].join(' '));
  };
}
