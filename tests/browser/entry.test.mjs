// The functions given to `evaluate` run in the page, and see nothing of this file.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import * as inNode from 'synor-tensor';
import { startChromium } from './chromium.mjs';

const { evaluate, close } = await startChromium();
after(close);

const sequence = (length, step) => Array.from({ length }, (_, i) => Math.sin(step * (i + 1)));

function multiplyInPage(problem) {
  return evaluate(async ({ a, b, m, k, n, dtype, transposed, deterministic }) => {
    const { Tensor, configure, engineInfo } = await import('synor-tensor');
    configure({ deterministic });
    const left = Tensor.from(a, dtype).reshape([m, k]);
    const right = Tensor.from(b, dtype).reshape([k, n]);
    const product = left.matmul(transposed ? right.T.contiguous().T : right);
    return { values: [...product.toTypedArray()], relaxedSimd: engineInfo().relaxedSimd };
  }, problem);
}

function assertIsProduct(values, { a, b, m, k, n, dtype }) {
  const tolerance = k * (dtype === 'fp64' ? 1e-14 : 1e-6);
  assert.equal(values.length, m * n);
  values.forEach((value, at) => {
    const [row, column] = [Math.floor(at / n), at % n];
    let expected = 0;
    for (let p = 0; p < k; p++) expected += a[row * k + p] * b[p * n + column];
    assert.ok(Math.abs(value - expected) <= tolerance, `element ${at}: ${value} vs ${expected}`);
  });
}

const problemOf = (m, k, n) => ({ m, k, n, a: sequence(m * k, 0.7), b: sequence(k * n, 1.3) });

const MATMULS = {
  packed: { ...problemOf(67, 131, 75), dtype: 'fp32' },
  fp64: { ...problemOf(67, 131, 75), dtype: 'fp64' },
  transposed: { ...problemOf(5, 131, 75), dtype: 'fp32', transposed: true },
  'one-row': { ...problemOf(1, 131, 75), dtype: 'fp32' },
  tiny: { ...problemOf(3, 5, 7), dtype: 'fp32' },
};

for (const deterministic of [false, true]) {
  for (const [name, problem] of Object.entries(MATMULS)) {
    test(`${name} matmul is right with the ${deterministic ? 'plain' : 'relaxed'} kernels`, async () => {
      const { values, relaxedSimd } = await multiplyInPage({ ...problem, deterministic });
      assert.equal(relaxedSimd, !deterministic);
      assertIsProduct(values, problem);
    });
  }
}

test('deterministic matmul gives the same bits as in Node', async () => {
  const { a, b, m, k, n } = MATMULS.packed;
  const { values } = await multiplyInPage({ ...MATMULS.packed, deterministic: true });
  inNode.configure({ deterministic: true });
  const matrix = (elements, shape) => inNode.Tensor.from(elements).reshape(shape);
  const product = matrix(a, [m, k]).matmul(matrix(b, [k, n]));
  assert.deepEqual(values, [...product.toTypedArray()]);
});

test('a compiled function is fused, and gives the same bits as eager ops in Node', async () => {
  const inputs = [0.3, 0.7, 1.3].map((step) => sequence(1001, step));
  const { results, plan } = await evaluate(async (inputs) => {
    const { Tensor } = await import('synor-tensor');
    const { compile, explain } = await import('synor-tensor/compile');
    const compiled = compile((x) => x.mul(x).add(x).exp());
    const results = inputs.map((input) => compiled(Tensor.from(input)).toArray());
    return { results, plan: explain(compiled) };
  }, inputs);
  const eager = (x) => x.mul(x).add(x).exp().toArray();
  assert.deepEqual(
    results,
    inputs.map((input) => eager(inNode.Tensor.from(input))),
  );
  assert.match(plan, /^1 trace; 1 fused group;/);
});

// Browsers with Uint8Array.fromBase64 may take another path than those without it.
for (const hasBuiltIn of [true, false]) {
  const host = `${hasBuiltIn ? 'with' : 'without'} Uint8Array's base64 methods`;

  const roundTrip = (payloads) =>
    evaluate(
      async ({ payloads, hasBuiltIn }) => {
        if (!hasBuiltIn) {
          delete Uint8Array.fromBase64;
          delete Uint8Array.prototype.setFromBase64;
          delete Uint8Array.prototype.toBase64;
        }
        const { Tensor, TensorError } = await import('synor-tensor');
        return payloads.map((payload) => {
          try {
            return Tensor.deserialize(payload).serialize();
          } catch (error) {
            return error instanceof TensorError ? error.code : String(error);
          }
        });
      },
      { payloads, hasBuiltIn },
    );

  const payloadOf = (length) => {
    const data = Buffer.from(Float32Array.from(sequence(length, 1)).buffer).toString('base64');
    return { data, shape: [length], dtype: 'fp32' };
  };

  test(`payloads of any length survive a round trip, ${host}`, async () => {
    const payloads = [0, 1, 2, 3, 300_001].map(payloadOf);
    assert.deepEqual(await roundTrip(payloads), payloads);
  });

  test(`wrapped lines, missing padding and capitals are read, ${host}`, async () => {
    const plain = payloadOf(100);
    const variants = [
      { ...plain, data: plain.data.replace(/.{76}/g, '$&\r\n') },
      { ...plain, data: plain.data.replace(/=+$/, '') },
      { ...plain, dtype: 'FP32' },
    ];
    assert.deepEqual(await roundTrip(variants), [plain, plain, plain]);
  });

  test(`short or damaged base64 is a format error, and the next call works, ${host}`, async () => {
    const plain = payloadOf(100);
    const short = { ...plain, data: plain.data.slice(8) };
    const damaged = { ...plain, data: `*${plain.data.slice(1)}` };
    assert.deepEqual(await roundTrip([short, damaged, plain]), ['format', 'format', plain]);
  });
}

test('data stays live while the heap grows', async () => {
  const seen = await evaluate(async () => {
    const { Tensor, engineInfo } = await import('synor-tensor');
    const tensor = Tensor.ones([64, 64]).add(1);
    const { data } = tensor;
    const heapBefore = engineInfo().heapBytes;
    Tensor.ones([heapBefore / 4]).add(1);
    data[0] = 10;
    tensor.set(20, 0, 1);
    return {
      grew: engineInfo().heapBytes > heapBefore,
      isSameArray: tensor.data === data,
      start: [...data.subarray(0, 3)],
      sum: tensor.sum().item(),
    };
  });
  assert.deepEqual(seen, { grew: true, isSameArray: true, start: [10, 20, 2], sum: 30 + 2 * 4094 });
});

test('a tensor made from a typed array aliases it', async () => {
  const seen = await evaluate(async () => {
    const { Tensor } = await import('synor-tensor');
    const array = new Float32Array([1, 2, 3]);
    const tensor = Tensor.from(array);
    const before = tensor.sum().item();
    array[0] = 11;
    return [before, tensor.sum().item()];
  });
  assert.deepEqual(seen, [6, 16]);
});
