// Products of matrices, and the determinant.
import { scope, Tensor } from '../../../core.ts';
import { einsum } from '../../../numpy/index.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { invalid, required } from '../../refuse.ts';
import { numbersOf, productOf } from '../../values.ts';
import { isFloat, widened } from '../precision.ts';

const scaled = (x: Tensor, factor: number) =>
  factor === 1 ? x : (isFloat(x) ? x : x.to('fp64')).mul(factor);

/** With `isBatchTurned`, the first axis is the rows. */
function turned(x: Tensor, isTurned?: number, isBatchTurned?: number): Tensor {
  if (x.ndim < 2) return x;
  const [first, ...rest] = x.shape.keys();
  const matrices = isBatchTurned ? x.permute([...rest.slice(0, -1), first, -1]) : x;
  return isTurned ? matrices.mT : matrices;
}

const Gemm: Operator = ([a, b, c], { alpha = 1, beta = 1, transA, transB }, { opset }) => {
  if (b.ndim !== 2 || (a.ndim !== 2 && opset < 29))
    invalid(`expected matrices, not shapes [${a.shape}] and [${b.shape}]`);
  const product = scaled(turned(a, transA).matmul(turned(b, transB)), alpha);
  return (c && beta ? product.add(scaled(c, beta).expand(product.shape)) : product).to(a.dtype);
};

/** Tokens are sorted by group, so that each matrix is read once and never copied. */
const GroupedMatMul: Operator = ([x, weights, groups, bias], { transB }) => {
  if (x.ndim !== 2 || weights.ndim !== 3 || groups.ndim !== 2 || groups.shape[0] !== x.shape[0])
    invalid(`shapes [${x.shape}], [${weights.shape}] and [${groups.shape}] do not suit each other`);
  const matrices = turned(weights, transB);
  const [count, , width] = matrices.shape;
  const shape = [...groups.shape, width];
  if (!groups.size) return Tensor.zeros(shape, x.dtype);
  if (groups.lt(0).logicalOr(groups.ge(count)).any().item())
    invalid(`a group index is out of range for ${count} groups`);
  const listed = groups.flatten();
  const order = listed.argsort();
  const tokens = x.take(order.floorDiv(shape[1])).split(numbersOf(listed.bincount()));
  const parts = tokens.flatMap((rows, i) => (rows.shape[0] ? rows.matmul(matrices.slice(i)) : []));
  const products = Tensor.concat(parts).take(order.argsort()).reshape(shape);
  return bias ? products.add(bias.take(groups)) : products;
};

/** A step of Gaussian elimination on a batch: each determinant is `pivots` times that of `rest`. */
function eliminate(x: Tensor): { pivots: Tensor; rest: Tensor } {
  const [batch, size] = x.shape;
  const chosen = x.slice('...', ':1').abs().argmax(1, { keepDims: true });
  const places = chosen.expand([batch, 1, size]);
  const row = x.gather(places, 1);
  const others = x.scatter(places, x.slice(':', ':1'), 1).slice(':', '1:');
  const pivots = row.slice('...', ':1');
  const factors = others.slice('...', ':1').div(pivots.maskedFill(pivots.eq(0), 1));
  return {
    pivots: Tensor.where(chosen, pivots.neg(), pivots),
    rest: others.slice('...', '1:').sub(factors.mul(row.slice('...', '1:'))),
  };
}

// Not linalg's `det`, whose binary every model's users would have to download.
const Det = widened(([x]) => {
  const [batch, [size, columns]] = [x.shape.slice(0, -2), x.shape.slice(-2)];
  if (x.ndim < 2 || size !== columns) invalid(`expected square matrices, not shape [${x.shape}]`);
  const product = Tensor.ones([productOf(batch), 1, 1], 'fp64');
  for (let left = x.reshape([product.size, size, size]); left.size; ) {
    const { pivots, rest } = scope(() => eliminate(left));
    product.mul(pivots, { out: product });
    left.dispose();
    left = rest;
  }
  // Adding zero takes the sign off a singular matrix's.
  return product.add(0).reshape(batch);
});

export const products: Operators = {
  MatMul: ([a, b]) => a.matmul(b).to(a.dtype),
  Gemm,
  GroupedMatMul,
  Einsum: (operands, { equation }) =>
    einsum(required(equation, 'equation'), ...operands).to(operands[0].dtype),
  Det,
  'com.microsoft.FusedMatMul': ([a, b], { alpha = 1, transA, transB, transBatchA, transBatchB }) =>
    scaled(turned(a, transA, transBatchA).matmul(turned(b, transB, transBatchB)), alpha),
};
