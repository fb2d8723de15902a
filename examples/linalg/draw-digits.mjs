// Draws 1,797 handwritten digits on the two axes along which their 64 pixels vary most:
// node examples/linalg/draw-digits.mjs digits.svg
import { readFileSync, writeFileSync } from 'node:fs';
import { Tensor } from 'synor-tensor';
import { pca } from './pca.mjs';

const [SIDE, MARGIN] = [640, 44];
// biome-ignore format: one colour for each digit
const COLOURS = ['#1f77b4', '#d95f02', '#2ca02c', '#d62728', '#7b4fb0', '#8c564b', '#d6409f', '#555555', '#8f8f00', '#0e9aa7'];

function scatterPlot(scores, labels, shares) {
  // Both axes have one scale, so that distances in the picture are true.
  const scale = (SIDE / 2 - MARGIN) / scores.abs().max().item();
  const points = scores
    .mul(Tensor.from([scale, -scale]))
    .add(SIDE / 2)
    .round()
    .toArray();
  const groups = COLOURS.map((colour, digit) => {
    const own = points.filter((_, i) => labels[i] === digit);
    const [xs, ys] = [0, 1].map((axis) => own.map((point) => point[axis]).join(' '));
    return `<text fill="${colour}" x="${xs}" y="${ys}">${String(digit).repeat(own.length)}</text>`;
  });
  const [across, up] = ['First', 'Second'].map(
    (name, i) => `${name} component: ${(100 * shares[i]).toFixed(1)}% of the variance`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${SIDE} ${SIDE}" width="${SIDE}" font-family="sans-serif" text-anchor="middle">
<title>Handwritten digits on their first two principal components</title>
<rect width="${SIDE}" height="${SIDE}" fill="white"/>
<g font-size="10" font-weight="bold">
${groups.join('\n')}
</g>
<text x="${SIDE / 2}" y="${SIDE - 14}" font-size="14">${across}</text>
<text transform="translate(22 ${SIDE / 2}) rotate(-90)" font-size="14">${up}</text>
</svg>
`;
}

const [path = 'digits.svg'] = process.argv.slice(2);
const digits = JSON.parse(readFileSync(new URL('../data/digits.json', import.meta.url), 'utf8'));
const pixels = Tensor.deserialize(digits.images).reshape([-1, 64]).to('fp32');
const labels = Tensor.deserialize(digits.labels).toArray();
const { scores, shares } = pca(pixels, 2);
writeFileSync(path, scatterPlot(scores, labels, shares.toArray()));
console.log(`Drew ${labels.length} digits in ${path}.`);
