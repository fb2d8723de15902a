import { Tensor } from 'synor-tensor';
import { gru, lstm } from 'synor-tensor/nn';

const FEATURES = 5;

function layer(op, { steps = 4, batch = 3, size = 6, directions = 1, ...how }) {
  const { hasBias = true, hasState = true, batchFirst = false, reverse = false, only } = how;
  const width = (op === 'lstm' ? 4 : 3) * size;
  const states = op === 'lstm' ? ['hidden', 'cell'] : ['hidden'];
  const weight = (...shape) => Tensor.uniform(directions > 1 ? [2, ...shape] : shape, -0.4, 0.4);
  const names = hasBias ? ['ih', 'hh', 'bi', 'bh'] : ['ih', 'hh'];
  const flat = directions > 1 ? [0, 1].flatMap((i) => names.map((name) => `${name}[${i}]`)) : names;
  const firsts = states.map((name) =>
    hasState ? name : `torch.zeros(${[directions, batch, size]})`,
  );
  const flip = reverse ? `.flip(${+batchFirst})` : '';
  return {
    name: `${op}: ${JSON.stringify({ steps, batch, size, directions, ...how })}`,
    inputs: () => ({
      x: Tensor.randn(batchFirst ? [batch, steps, FEATURES] : [steps, batch, FEATURES]),
      ih: weight(width, FEATURES),
      hh: weight(width, size),
      ...(hasBias && { bi: weight(width), bh: weight(width) }),
      ...(hasState &&
        Object.fromEntries(states.map((name) => [name, Tensor.randn([directions, batch, size])]))),
    }),
    ours({ x, ih, hh, bi, bh, ...first }) {
      const results = Object.values(
        { gru, lstm }[op](x, ih, hh, bi, bh, { ...first, batchFirst, reverse }),
      );
      return only === undefined ? results : results[only];
    },
    torch: `
y, *last = torch.${op}(x${flip}, (${firsts}), [${flat}], ${+hasBias} > 0, 1, 0.0, True, ${directions} > 1, ${+batchFirst} > 0)
[y${flip}, *last][${only ?? ':'}]`,
  };
}

export default ['lstm', 'gru'].flatMap((op) =>
  [
    {},
    { size: 35, batch: 13, steps: 7 },
    { size: 32, batch: 1, steps: 20, hasBias: false, hasState: false },
    { directions: 2, batchFirst: true },
    { reverse: true, only: 0 },
    { steps: 1, only: 1 },
    { batch: 0 },
  ].map((how) => layer(op, how)),
);
