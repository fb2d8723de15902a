import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
import { checkRows } from './cases.mjs';

function withElementSet(x) {
  const copy = x.clone();
  copy.set(3, 1, 0);
  return copy;
}

function asImaginaryParts(x) {
  const z = Tensor.ones(x.shape, 'complex128');
  np.imag(z).assign(x);
  return z.slice('1:');
}

checkRows([[asImaginaryParts, [3, 2]]], { kinds: ['real'] });

checkRows([
  [(x) => x.slice('1:', '::-2').mul(x.slice(0, ':2')), [3, 4]],
  [(x) => [x.T.flatten(), x.unsqueeze(-1).squeeze(), x.T.contiguous()], [2, 1, 3]],
  [(x) => [x.permute([-1, 0, 1]), x.mT, x.flip(), x.flip([-1])], [2, 2, 3]],
  [(x) => [x.expand([2, -1, 3]), x.expand([2, 0])], [2, 1]],
  [(x) => [x.unfold(0, 3), x.unfold(0, 3, 2), x.unfold(-2, 2, 3), x.unfold(1, 2)], [6, 2]],
  [(x) => [...x.split(2), x.split([1, 0, 2], -1)[2]], [2, 3]],
  [(a, b, none) => Tensor.concat([a, none, b, a], -1), [2, 1], [2, 2], [2, 0]],
  [(a, b) => [Tensor.stack([a, b, a], -1), Tensor.stack([b, a])], [2], [2]],
  [(a, b) => Tensor.stack([a, b]), [], []],
  [(x) => [x.tile(2), x.tile([2, 1]), x.tile([2, 3, 2]), x.tile([0, 2])], [2, 3]],
  [(x) => [x.tile([2, 2]), x.pad(1), x.flatten(), x.T], []],
  // biome-ignore format: the widths read better on one line
  [(x) => [x.pad(1, 2), x.pad([0, 2]), x.pad([[1, 0], [2, 1]])], [2, 2]],
  [(x) => [x.tril(), x.triu(1), x.slice(0).tril(-1)], [2, 3]],
  [(x) => [x.pad(1), x.tile(2), x.unfold(1, 2), x.tril(), x.T.flatten()], [0, 3]],
  [withElementSet, [2, 2]],
]);

checkRows([[(z) => np.real(z).mul(np.imag(z.T)), [2, 2]]], { kinds: ['complex'] });
