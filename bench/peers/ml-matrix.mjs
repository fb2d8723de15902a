import { setupsFor } from '../harness/setups.mjs';

// A call gives a function for the parts, so that laying them out for the check is not timed.
const opsOf = (ml) => ({
  solve: (a, b) => given(ml.solve(a, b)),
  inv: (a) => given(ml.inverse(a)),
  cholesky: (a) => given(new ml.CholeskyDecomposition(a).lowerTriangularMatrix),
  qr(a) {
    const { orthogonalMatrix, upperTriangularMatrix } = new ml.QrDecomposition(a);
    return given(orthogonalMatrix, upperTriangularMatrix);
  },
  eigh(a) {
    const found = new ml.EigenvalueDecomposition(a, { assumeSymmetric: true });
    return given(found.realEigenvalues, found.eigenvectorMatrix);
  },
  svd(a) {
    const found = new ml.SingularValueDecomposition(a);
    return () => [
      found.leftSingularVectors,
      found.diagonal,
      found.rightSingularVectors.transpose(),
    ];
  },
});

function given(...parts) {
  return () => parts;
}

export async function load() {
  const ml = await import('ml-matrix');

  function matricesOf({ shape, values }) {
    const [rows, columns] = shape.slice(-2);
    const size = rows * columns;
    return Array.from({ length: values.length / size }, (_, at) =>
      ml.Matrix.from1DArray(rows, columns, values.subarray(at * size, (at + 1) * size)),
    );
  }

  // It has no batches, and computes in doubles whatever the row's dtype.
  function prepare(call, inputs) {
    const [matrices, sides] = inputs.map(matricesOf);
    const step = () => matrices.map((matrix, at) => call(matrix, sides?.[at]));
    return {
      step,
      read() {
        const results = step().map((partsOf) => partsOf());
        return results[0].map((_, part) =>
          results.flatMap((parts) => parts[part].to1DArray?.() ?? Array.from(parts[part])),
        );
      },
      release() {},
    };
  }

  return { setups: (row) => setupsFor(opsOf(ml), row, prepare) };
}
