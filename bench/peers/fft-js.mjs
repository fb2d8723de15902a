import { widthOf } from '../harness/inputs.mjs';
import { setupsFor } from '../harness/setups.mjs';

export async function load() {
  const { default: FFT } = await import('fft.js');

  // The plan and the result's array are made once. Its arithmetic is in doubles either way.
  function prepare(method, [{ shape, dtype, values }], convert) {
    if (shape.length > 1) throw new Error('no batches');
    const [n] = shape;
    const plan = new FFT(n);
    const input = convert(values);
    const output = convert(new values.constructor(2 * n));
    const step = () => plan[method](output, input);
    return {
      step,
      read() {
        step();
        return [widthOf(dtype) === 2 ? output : output.slice(0, n + 2)];
      },
      release() {},
    };
  }

  const inEachArray = (method) => ({
    'typed arrays': (inputs) => prepare(method, inputs, (values) => values),
    'plain arrays': (inputs) => prepare(method, inputs, (values) => Array.from(values)),
  });
  const ops = { fft: inEachArray('transform'), rfft: inEachArray('realTransform') };
  return { setups: (row) => setupsFor(ops, row, (setup, inputs) => setup(inputs)) };
}
