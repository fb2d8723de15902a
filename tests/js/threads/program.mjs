/**
 * Runs large ops of every kind that is shared out, with the heap growing between them, and gives
 * a checksum of each result's bits. It uses nothing outside itself, so that a page can hold it.
 */
export function largeOps({ Tensor, seed, scope }) {
  const checksum = (tensor) =>
    tensor.toBytes().reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 0);
  const randn = (shape, dtype) => Tensor.randn(shape, dtype);
  const sums = {};
  seed(7);
  scope(() => {
    const [a, wide] = [randn([701, 653]), randn([3, 400_001])];
    const ops = {
      square: () => a.matmul(a.T),
      halves: () => randn([97, 701], 'bf16').matmul(a.to('bf16')),
      doubles: () => randn([5, 90, 131], 'fp64').matmul(randn([5, 131, 77], 'fp64')),
      integers: () => randn([150, 301], 'int8').matmul(randn([301, 203], 'int8')),
      row: () => randn([701]).matmul(a),
      column: () => a.matmul(randn([653])),
      lastRowAlone: () => randn([4001, 40]).matmul(randn([40, 72])),
      fewRows: () => randn([7, 701]).matmul(a),
      fewDots: () => randn([7, 653]).matmul(a.T),
      tinyBatches: () => randn([20_000, 3, 3]).matmul(randn([20_000, 3, 3])),
      add: () => wide.add(wide.flip()),
      inPlace: () => wide.mul(2, { out: wide }),
      broadcast: () => a.div(randn([701, 1])),
      exp: () => wide.exp(),
      where: () => Tensor.where(wide.gt(0), wide, 0),
      cast: () => wide.to('fp16'),
      transposed: () => a.T.contiguous(),
      clone: () => wide.clone(),
      take: () => wide.take(Tensor.randperm(400_001), 1),
      sum: () => wide.sum(),
      sumFirst: () => a.sum(0),
      sumLast: () => wide.sum(1),
      sumNarrow: () => wide.T.contiguous().sum(0),
      variance: () => a.var(0),
      sortRows: () => a.sort(),
      sortLong: () => wide.mul(100).round().argsort(),
      topk: () => a.topk(5).indices,
      cumsum: () => a.cumsum(0),
      cumsumLast: () => wide.cumsum(),
      scatter: () => a.scatterAdd(Tensor.uniform(a.shape, 0, 9, 'int32'), a, 1),
      indexAdd: () => a.indexAdd(Tensor.uniform([701], 0, 701, 'int32'), a),
      deep: () => wide.matmul(wide.T),
      argmax: () => wide.argmax(),
    };
    for (const [name, op] of Object.entries(ops)) {
      Tensor.zeros([500_000]);
      sums[name] = checksum(op());
    }
  });
  return sums;
}
