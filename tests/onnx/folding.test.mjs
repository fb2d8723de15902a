import { Tensor } from 'synor-tensor';
import { itMatchesRuntime } from './support.mjs';

itMatchesRuntime([
  {
    name: 'constants are folded, and identities dropped',
    graph: '(float[N] x) => (float[N] y) { s = Add(w, w) t = Identity(x) y = Mul(t, s) }',
    weights: () => ({ w: Tensor.randn([1]) }),
    feeds: () => [2, 3].map((n) => ({ x: Tensor.randn([n]) })),
    ops: ['Mul'],
  },
]);
