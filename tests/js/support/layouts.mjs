// Copies of any tensor that hold its values in other ways.
import { Tensor } from 'synor-tensor';

export const RELAYOUTS = {
  contiguous: (x) => x.clone(),
  transposed: (x) => x.T.clone().T,
  'reversed and stepped': (x) => Tensor.stack([x, x], -1).flip().clone().flip().slice('...', 1),
  exposed(x) {
    const copy = x.clone();
    void copy.data;
    return copy;
  },
};
