import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { inspect } from 'node:util';
import { configure, Tensor } from 'synor-tensor';
import { runJob } from 'synor-tensor/jobs';
import * as np from 'synor-tensor/numpy';
import { Tensor as SdkTensor } from 'synor-tensor/sdk';
import { capture } from '../../../scripts/lib/process.mjs';
import { python } from '../../../scripts/toolchain.mjs';
import { assertAsPlain, counting } from '../compile/support.mjs';
import { assertFails } from '../support/assertions.mjs';
import { range } from '../support/reference.mjs';
import { valuesOf } from '../support/tensors.mjs';

const ARRAYS = { complex64: Float32Array, complex128: Float64Array };
const c = (re, im) => ({ re, im });
/** Element `i` of every tensor below. */
const at = (i) => c(i, -1 - i);
const partsOf = (values) => values.flatMap(({ re, im }) => [re, im]);

/** Switching the engine parks every tensor. */
function park(tensor) {
  configure({ deterministic: true });
  configure({ deterministic: false });
  return tensor;
}

/** A tensor of `at(0)`, `at(1)`, ... with its storage in each state. */
const STATES = {
  tiny: (dtype) => Tensor.from(range(4).map(at), dtype).clone(),
  resident: (dtype) => Tensor.from(range(600).map(at), dtype).clone(),
  parked: (dtype) => park(STATES.resident(dtype)),
  exposed(dtype) {
    const z = STATES.resident(dtype);
    void z.data;
    return z;
  },
  aliased: (dtype) => Tensor.from(ARRAYS[dtype].from(partsOf(range(600).map(at))), dtype),
};

for (const dtype of Object.keys(ARRAYS)) {
  for (const [state, makeAs] of Object.entries(STATES)) {
    const make = () => makeAs(dtype);

    describe(`${state} ${dtype}`, () => {
      const all = range(make().size);

      it('is read whole, and by element', () => {
        assert.deepEqual(make().get(3), at(3));
        assert.deepEqual(make().slice(2).item(), at(2));
        assert.deepEqual(make().slice(2).toArray(), at(2));
        assert.deepEqual(make().toArray(), all.map(at));
        const parts = ARRAYS[dtype].from(partsOf(all.map(at)));
        assert.deepEqual(make().toTypedArray(), parts);
        assert.deepEqual(make().data, parts);
        assert.deepEqual(make().slice('1:3').data, parts.subarray(2, 6));
        assert.deepEqual(
          make()
            .slice('1:3')
            .borrow((lent) => lent.slice()),
          parts.slice(2, 6),
        );
        assert.deepEqual(make().toBytes(), new Uint8Array(parts.buffer));
        assert.equal(make().byteSize, parts.byteLength);
      });

      it('is read in parts', () => {
        const picked = (isPicked) => all.filter(isPicked).map(at);
        assert.deepEqual(
          make().slice('1::50').clone().toArray(),
          picked((i) => i % 50 === 1),
        );
        assert.deepEqual(make().slice('::-1').toArray(), all.map(at).reverse());
        assert.deepEqual(make().take([3, 0]).toArray(), [at(3), at(0)]);
        assert.deepEqual(make().gather([2]).toArray(), [at(2)]);
        const rows = make().reshape([-1, 2]).take([1, 0]);
        assert.deepEqual(rows.toArray(), [
          [at(2), at(3)],
          [at(0), at(1)],
        ]);
      });

      it('is written without harm to the neighbours', () => {
        const z = make();
        z.set(c(7, 8), 0);
        z.set(5n, 2);
        z.slice('1::2').fill(c(0.5, 9));
        const first = [c(7, 8), c(0.5, 9), c(5, 0)];
        assert.deepEqual(
          z.toArray(),
          all.map((i) => first[i] ?? (i % 2 ? c(0.5, 9) : at(i))),
        );
      });

      it('has parts that are views, and that outlive it', () => {
        const z = make();
        const [re, im] = [np.real(z), np.imag(z)];
        assert.deepEqual([re.get(3), im.get(3), im.slice(1).data[0]], [3, -4, -2]);
        im.set(6, 0);
        re.slice('1:').assign(im.slice('1:'));
        assert.deepEqual(z.slice(':3').toArray(), [c(0, 6), c(-2, -2), c(-3, -3)]);
        z.set(c(1, 2), 3);
        z.dispose();
        assert.deepEqual([re.take([3]).item(), im.add(1).get(3)], [1, 3]);
      });

      it('has parts that are written where they lie', () => {
        const z = make();
        np.imag(z).fill(3);
        assert.deepEqual(
          z.toArray(),
          all.map((i) => c(i, 3)),
        );
      });

      it('bounds asStrided by its own elements', () => {
        const z = make();
        assert.deepEqual(z.asStrided([], [], z.size - 1).item(), at(z.size - 1));
        assertFails(() => z.asStrided([], [], z.size), ['index', 'shape']);
        assert.equal(
          np
            .real(z)
            .asStrided([], [], 2 * z.size - 1)
            .item(),
          -z.size,
        );
        assertFails(() => np.real(z).asStrided([], [], 2 * z.size), ['index', 'shape']);
      });

      it('goes through compile with its parts', () => {
        const body = (z) => {
          const power = np.real(z).square().add(np.imag(z).square());
          const copy = z.clone();
          np.imag(copy).assign(power);
          np.real(z).mul(2, { out: np.real(z) });
          z.set(c(1, 2), 0);
          return [power, copy, np.imag(z).add(1), np.conj(z), np.real(np.complex(power, 1))];
        };
        assertAsPlain(body, () => [make()]);
      });
    });
  }
}

describe('complex values', () => {
  it('give complex64 where no dtype is named', () => {
    const z = Tensor.from([
      [1, c(2, 3)],
      [true, 4n],
    ]);
    assert.deepEqual(
      [z.dtype, z.shape, valuesOf(z)],
      ['complex64', [2, 2], [1, 0, 2, 3, 1, 0, 4, 0]],
    );
    for (const one of [Tensor.from(c(1, 2)), Tensor.scalar(c(1, 2)), Tensor.full([1], c(1, 2))])
      assert.deepEqual([one.dtype, one.item()], ['complex64', c(1, 2)]);
    assert.deepEqual(Tensor.full([], c(0.1, -0), 'complex128').item(), c(0.1, -0));
    assert.deepEqual(Tensor.from([1], 'complex64').pad([1, 0], c(2, 3)).toArray(), [
      c(2, 3),
      c(1, 0),
    ]);
  });

  it('come in pairs from a typed array, which is aliased if it can be', () => {
    const parts = Float32Array.of(1, 2, 3, 4);
    const [alias, copy] = ['complex64', 'complex128'].map((dtype) => Tensor.from(parts, dtype));
    parts[1] = 9;
    assert.equal(alias.data, parts);
    assert.deepEqual([alias.get(0), copy.get(0)], [c(1, 9), c(1, 2)]);
    const samples = Tensor.from(Int16Array.of(1, 2, 3, -4), 'complex64', { shape: [2, 1] });
    assert.deepEqual(samples.toArray(), [[c(1, 2)], [c(3, -4)]]);
    assertFails(() => Tensor.from(new Float32Array(3), 'complex64'), 'shape', 'pairs', '3');
    assertFails(() => Tensor.from([parts, parts], 'complex64'), 'argument', 'data[0]');
  });

  it('never lose their imaginary part in silence', () => {
    const [x, z] = [Tensor.zeros([1]), Tensor.scalar(c(1, 2))];
    const drops = [
      () => Tensor.from([c(1, 2)], 'fp64'),
      () => Tensor.from([c(1, 2)], 'int64'),
      () => Tensor.full([1], c(1, 2), 'fp32'),
      () => x.set(c(1, 2), 0),
      () => x.fill(c(1, 2)),
      () => x.assign(z),
      () => x.pad(1, c(1, 2)),
      () => z.to('fp32'),
      () => z.to('uint8', { saturate: true }),
      () => z.toTypedArray('fp32'),
      () => z * 2,
      () => z.sort(),
      () => z.topk(1),
    ];
    for (const drop of drops) assertFails(drop, 'dtype');
    assert.deepEqual(x.toArray(), [0]);
    assert.deepEqual(Tensor.from([c(0, 1), c(0, -0)], 'bool').toArray(), [1, 0]);
  });

  it('need two numbers, and are never options', () => {
    const x = Tensor.zeros([1]);
    for (const value of [{ re: 1 }, c(1, '2'), c(x, x)]) {
      assertFails(() => x.add(value), 'argument');
      assertFails(() => Tensor.from([value]), 'argument');
    }
    assertFails(() => x.sum(c(1, 2)), 'argument', 'axis');
    assertFails(() => Tensor.arange(c(1, 2)), 'argument');
  });

  it('promote as numbers do in numpy', () => {
    const wide = np.add(Tensor.zeros([1], 'fp64'), [c(0.1, 1)]);
    assert.deepEqual([wide.dtype, wide.item()], ['complex128', c(0.1, 1)]);
    assert.equal(np.add(Tensor.zeros([1], 'int8'), c(1, 1)).dtype, 'complex64');
    assert.deepEqual(np.add([1], c(1, 1)).item(), c(2, 1));
  });

  it('are told apart by compile', () => {
    const twice = (x) => x.add(c(1, 2)).mul(x.add(c(1, 3)));
    assertAsPlain(twice, () => [Tensor.randn([40])]);
    const value = c(1, 0);
    const shifted = counting((x, by) => x.add(by));
    for (value.im of [1, 2, 1])
      assert.deepEqual(shifted(Tensor.scalar(1), value).item(), c(2, value.im));
    assert.equal(shifted.traces, 2);
  });
});

it('compile follows a tensor and its parts as they move along one storage', () => {
  const z = Tensor.from(range(40).map(at));
  const sum = counting((part, whole) => part.add(np.imag(whole)));
  // Counted in elements, the first two pairs lie equally far apart.
  for (const [i, j] of [
    [1, 2],
    [2, 4],
    [3, 4],
    [7, 9],
  ])
    assert.equal(sum(np.real(z).slice(i), z.slice(j)).item(), i - 1 - j);
  assert.equal(sum.traces, 2);
});

it('complex tensors travel as payloads, and through jobs', () => {
  const payload = {
    data: Buffer.from(Float64Array.of(1, 2).buffer).toString('base64'),
    shape: [1],
    dtype: 'complex128',
  };
  assert.deepEqual(Tensor.from([c(1, 2)], 'complex128').serialize(), payload);
  assert.deepEqual(SdkTensor.deserialize(payload).toArray(), [c(1, 2)]);
  assertFails(() => Tensor.deserialize({ ...payload, shape: [2] }), 'format', '32 bytes');
  const { outputs } = runJob({ op: 'mul', inputs: [payload], args: [c(0, 1)] });
  assert.deepEqual(Tensor.deserialize(outputs[0]).item(), c(-2, 1));
});

it('complex tensors print as in NumPy', () => {
  const lists = [
    '1, 2, 3.25, -40.5',
    '0, 0.1, -0, -0',
    '0, -2, 1e10, 1e-7',
    'nan, inf, -inf, nan, 1.5, 2.25',
    '123456.789, 1e6, 1e16, 0.00001',
    range(60).join(),
    range(2100).join(),
  ];
  const program = `import json, numpy as np
arrays = [np.array(text.split(","), part).view(whole) for text in ${JSON.stringify(lists)} for part, whole in [("f4", "c8"), ("f8", "c16")]]
print(json.dumps([[str(a), str(a[0]), str(a[1])] for a in arrays]))`;
  const printed = lists.flatMap((text) =>
    Object.entries(ARRAYS).map(([dtype, Parts]) => {
      const z = Tensor.from(Parts.from(text.replaceAll('inf', 'Infinity').split(',')), dtype);
      return [z, z.slice(0), z.slice(1)].map(String);
    }),
  );
  assert.deepEqual(printed, JSON.parse(capture(python(), ['-c', program])));
  assert.equal(inspect(Tensor.from([c(1, 2)])), 'Tensor([1.+2.j], dtype=complex64)');
});
