import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import * as np from 'synor-tensor/numpy';
import { assertFails } from '../support/assertions.mjs';

// The main namespace of the Array API standard 2025.12, without from_dlpack.
const STANDARD_FUNCTIONS = `
  __array_namespace_info__ abs acos acosh add all any arange argmax argmin argsort asarray asin
  asinh astype atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift bitwise_or
  bitwise_right_shift bitwise_xor broadcast_arrays broadcast_shapes broadcast_to can_cast ceil
  clip concat conj copysign cos cosh count_nonzero cumulative_prod cumulative_sum diff divide
  empty empty_like equal exp expand_dims expm1 eye finfo flip floor floor_divide full full_like
  greater greater_equal hypot iinfo imag isdtype isfinite isin isinf isnan less less_equal
  linspace log log10 log1p log2 logaddexp logical_and logical_not logical_or logical_xor matmul
  matrix_transpose max maximum mean meshgrid min minimum moveaxis multiply negative nextafter
  nonzero not_equal ones ones_like permute_dims positive pow prod real reciprocal remainder repeat
  reshape result_type roll round searchsorted sign signbit sin sinh sort sqrt square squeeze stack
  std subtract sum take take_along_axis tan tanh tensordot tile tril triu trunc unique_all
  unique_counts unique_inverse unique_values unstack var vecdot where zeros zeros_like`;

const NUMPY_FUNCTIONS = `
  allclose angle append arccos arccosh arcsin arcsinh arctan arctan2 arctanh argpartition argwhere
  array arrayEqual arraySplit average bincount cbrt columnStack complex compress concatenate
  convolve corrcoef correlate cov cross cumprod cumsum deg2rad diag diagonal digitize dot einsum
  erf erfc exp2 flatnonzero geomspace gradient histogram histogram2d hstack identity index
  indexPut inner interp intersect1d isclose kron lexsort logspace logsumexp median nanToNum
  nanargmax nanargmin nanmax nanmean nanmedian nanmin nanquantile nanstd nansum nanvar outer pad
  partition percentile polyval power ptp quantile rad2deg ravel rot90 setdiff1d sinc split
  swapaxes trace transpose trapezoid union1d unique unwrap vstack`;

const STANDARD_DTYPES = `
  bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128`;

const exported = { ...np };
const camelCase = (name) =>
  name.replaceAll('__', '').replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const namesIn = (text) => text.trim().split(/\s+/).map(camelCase);
const missingOf = (text) => namesIn(text).filter((name) => typeof exported[name] !== 'function');

describe('the namespace', () => {
  it('has every function of the standard', () => {
    assert.deepEqual(missingOf(STANDARD_FUNCTIONS), []);
  });

  it("has the promised functions of NumPy's", () => {
    assert.deepEqual(missingOf(NUMPY_FUNCTIONS), []);
  });

  it('has the constants', () => {
    assert.deepEqual(
      [np.e, np.pi, np.inf, np.nan, np.newaxis, np.arrayApiVersion],
      [Math.E, Math.PI, Infinity, NaN, null, '2025.12'],
    );
  });

  it("has dtypes that equal a tensor's", () => {
    for (const name of [...namesIn(STANDARD_DTYPES), 'float16'])
      assert.equal(np.zeros(1, name).dtype, exported[name]);
  });
});

describe('arrayNamespaceInfo', () => {
  const info = np.arrayNamespaceInfo();

  it('gives the most axes that a tensor may have', () => {
    const shape = Array(info.capabilities()['max dimensions']).fill(1);
    assert.deepEqual(np.zeros(shape).shape, shape);
    assertFails(() => np.zeros([...shape, 1]), 'shape');
  });

  it('gives the dtypes that results have by default', () => {
    assert.deepEqual(info.defaultDtypes({ device: info.defaultDevice() }), {
      'real floating': np.asarray(0.5).dtype,
      'complex floating': np.asarray({ re: 0, im: 1 }).dtype,
      integral: np.resultType('bool', 1),
      indexing: np.ones(2).argmax().dtype,
    });
  });

  it("lists the standard's dtypes, or those of some kinds", () => {
    assert.deepEqual(Object.keys(info.dtypes()).sort(), namesIn(STANDARD_DTYPES).sort());
    assert.deepEqual(info.dtypes({ kind: ['bool', 'real floating'] }), {
      bool: 'bool',
      float32: 'fp32',
      float64: 'fp64',
    });
  });

  it('lists the one device that functions take', () => {
    assert.deepEqual(info.devices(), ['cpu']);
    assertFails(() => info.dtypes({ device: 'gpu' }), 'argument', 'cpu');
  });
});
