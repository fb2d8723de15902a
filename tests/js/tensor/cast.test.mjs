import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { assertAsPlain } from '../compile/support.mjs';
import { assertTensor, assertValues } from '../support/assertions.mjs';
import { cast, castAll, DTYPES, decodeHalf, edgeValues, FLOATS } from '../support/dtypes.mjs';
import { range } from '../support/reference.mjs';
import { LAYOUTS, valuesOf } from '../support/tensors.mjs';

describe('to', () => {
  it('saturates alike under compile, in one loop with its neighbours', () => {
    for (const from of DTYPES) {
      const inputs = () => [Tensor.from(edgeValues(from), from)];
      for (const to of ['int4', 'uint8', 'int16', 'int32', 'uint64']) {
        const plan = assertAsPlain((x) => x.abs().to(to, { saturate: true }).add(1), inputs);
        assert.equal(plan.length, 1, `${from} to ${to}: ${plan}`);
      }
    }
  });

  for (const from of DTYPES) {
    it(`casts ${from} to every dtype, from every layout`, () => {
      const values = edgeValues(from);
      const shape = [2, values.length / 2];
      for (const [layout, make] of Object.entries(LAYOUTS)) {
        const source = make({ shape, values }, from);
        for (const to of DTYPES) {
          const expected = { shape, values: castAll(values, to) };
          assertTensor(source.to(to), expected, to, `${layout} ${from} to ${to}`);
        }
      }
    });
  }

  it('returns the receiver for the same dtype, unless asked to copy', () => {
    const tensor = Tensor.from([1, 2]);
    assert.equal(tensor.to('fp32'), tensor);
    tensor.to('fp32', { copy: true }).set(9, 0);
    assert.deepEqual(tensor.toArray(), [1, 2]);
  });
});

describe('storing a JS value', () => {
  const values = [...edgeValues('fp64'), ...edgeValues('int32')];

  for (const dtype of DTYPES) {
    it(`set rounds or wraps into ${dtype}`, () => {
      const written = dtype.endsWith('int64') ? [...values, ...edgeValues('uint64')] : values;
      for (const make of [LAYOUTS.contiguous, LAYOUTS.exposed]) {
        const tensor = make({ shape: [written.length], values: written.map(() => 0) }, dtype);
        for (const [i, value] of written.entries()) tensor.set(value, i);
        assertValues(tensor.toArray(), castAll(written, dtype));
      }
    });
  }

  for (const dtype of FLOATS) {
    it(`from rounds once into ${dtype}`, () => {
      for (const data of [values, Float64Array.from(values)]) {
        assertValues(valuesOf(Tensor.from(data, dtype)), castAll(values, dtype));
      }
    });
  }
});

describe('halves', () => {
  for (const dtype of ['fp16', 'bf16']) {
    it(`all 65,536 ${dtype} patterns read as their value`, () => {
      const data = Buffer.from(Uint16Array.from(range(65536)).buffer).toString('base64');
      const tensor = Tensor.deserialize({ data, shape: [65536], dtype });
      const expected = range(65536).map((bits) => decodeHalf(bits, dtype));
      assertValues(valuesOf(tensor.to('fp32')), expected);
      assertValues(tensor.toArray(), expected);
      assertValues(tensor.data, expected);
    });

    it(`every tie between two ${dtype} values goes to the even one`, () => {
      const value = (bits) => decodeHalf(bits, dtype);
      const lower = range(0x7fff).filter((bits) => Number.isFinite(value(bits + 1)));
      const ties = Tensor.from(lower.map((bits) => (value(bits) + value(bits + 1)) / 2));
      const even = lower.map((bits) => bits + (bits % 2));
      assertValues(new Uint16Array(ties.to(dtype).toBytes().slice().buffer), even);
    });

    it(`a NaN whose payload is all in the low bits stays NaN in ${dtype}`, () => {
      const bits = new Uint32Array(9).fill(0x7f800001).fill(0xffffffff, 5);
      const narrowed = Tensor.from(new Float32Array(bits.buffer)).to(dtype);
      assert.ok(valuesOf(narrowed).every(Number.isNaN));
    });
  }

  it('keep fractions, and round where truncating would differ', () => {
    assert.equal(Tensor.from([1.5]).to('fp16').item(), 1.5);
    assert.equal(Tensor.from([1.01171875]).to('bf16').item(), 1.015625);
    assert.equal(Tensor.from([0.1], 'fp16').item(), cast(0.1, 'fp16'));
  });
});
