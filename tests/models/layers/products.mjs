import { Tensor } from 'synor-tensor';

export default [
  {
    name: 'a product that broadcasts',
    inputs: () => ({ x: Tensor.randn([3, 1]), y: Tensor.randn([4]) }),
    ours: ({ x, y }) => x.mul(y),
    torch: 'x * y',
  },
];
