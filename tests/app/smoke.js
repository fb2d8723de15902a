/**
 * The check that every host runs, given the package's entries by name. Returns the names checked.
 * It uses nothing outside itself, so that a classic script or CommonJS can hold its text.
 */
export async function smoke(
  entries,
  { hasWorkers = true, hasThreads = hasWorkers, fuses = true } = {},
) {
  const { Tensor, TensorError } = entries.index;

  function same(got, wanted) {
    const [left, right] = [JSON.stringify(got), JSON.stringify(wanted)];
    if (left !== right) throw new Error(`got ${left}, not ${right}`);
  }

  async function refusal(action) {
    try {
      await action();
    } catch (error) {
      if (error instanceof TensorError) return error.code;
      throw error;
    }
  }

  // One for each of ENTRIES.
  const checks = {
    async index() {
      const a = Tensor.arange(4).to('fp32').reshape([2, 2]);
      same(a.matmul(a).toArray().flat(), [2, 3, 6, 11]);
      same(Tensor.deserialize(a.serialize()).toArray(), a.toArray());
      same(await refusal(() => a.matmul(Tensor.ones([3, 3]))), 'shape');
      same(Tensor.from(new Float32Array([1, 2])).dtype, 'fp32');
      same(Tensor.from(new Uint8ClampedArray([7])).dtype, 'uint8');
      same(Tensor.random([8]).size, 8);

      // Large enough to grow the heap.
      const large = Tensor.ones([512, 512]);
      same(large.matmul(large).get(511, 511), 512);
    },

    async compile({ compile, explain }) {
      const compiled = compile((x, y) => x.mul(2).add(y).abs());
      // Large enough for threads to share it.
      const ramp = Tensor.arange(2 ** 20).to('fp32');
      for (const threads of hasThreads && entries.threads ? [2, 1] : [1]) {
        if (entries.threads) same(await entries.threads.useThreads(threads), { threads });
        // The first call traces, the second plans, and the third only replays.
        for (const shift of [-1, -2, -3]) {
          const y = Tensor.full([2 ** 20], shift);
          const result = compiled(ramp, y);
          same([result.get(0), result.get(2 ** 20 - 1)], [-shift, 2 ** 21 - 2 + shift]);
          same(result.equals(ramp.mul(2).add(y).abs()), true);
        }
        same(explain(compiled).split(/[;,]/, 2), [
          '1 trace',
          fuses ? ' 1 fused group' : ' unfused',
        ]);
      }
      same(await refusal(() => compile((x) => x.sum().item())(ramp)), 'argument');
    },

    fft({ irfft, rfft }) {
      const spectrum = rfft([1, 2, 3, 4]);
      same(spectrum.get(1), { re: -2, im: 2 });
      same(irfft(spectrum).toArray(), [1, 2, 3, 4]);
    },

    grad({ grad, sgd }) {
      const params = { w: Tensor.from([1, -2]) };
      const slopes = grad(({ w }) => w.square().sum())(params);
      same(slopes.w.toArray(), [2, -4]);
      const optimizer = sgd({ learningRate: 0.25 });
      same(optimizer.update(params, slopes, optimizer.init(params)).params.w.toArray(), [0.5, -1]);
      // This one has a kernel in the entry's own module.
      if (entries.nn) same(grad(entries.nn.silu)(Tensor.scalar(0)).item(), 0.5);
    },

    async io({ load, readNpy, readNpz, writeNpy, writeNpz, writeSafetensors }) {
      const weight = Tensor.from([1.5, -2], 'fp16');
      same(readNpy(writeNpy(weight)), weight);
      same(readNpz(writeNpz({ weight }, { compress: true })).get('weight'), weight);
      same(await refusal(() => readNpy(new Uint8Array(20))), 'format');
      // Jest's jsdom has neither.
      if (typeof Response === 'undefined') return;
      const file = writeSafetensors({ weight });
      for (const source of [new Response(file), new Blob([file])])
        same((await load(source)).tensors.get('weight'), weight);
    },

    async jobs({ createRunner, runJob }) {
      const input = Tensor.from([1, 2, 3]);
      const job = { op: 'sum', inputs: [input.serialize()] };
      same(Tensor.deserialize(runJob(job).outputs[0]).item(), 6);
      const runner = createRunner();
      try {
        if (!hasWorkers) return same(await refusal(() => runner.run(job)), 'engine');
        same((await runner.run(job)).outputs, runJob(job).outputs);
        const { outputs } = await runner.run({ op: 'add', inputs: [input, input] });
        same(outputs[0].toArray(), [2, 4, 6]);
      } finally {
        runner.close();
      }
    },

    async linalg({ cholesky, solve, svdvals }) {
      const matrix = Tensor.from([1, 3, 3, 1]).reshape([2, 2]);
      same(solve(matrix, [7, 5]).allClose(Tensor.from([1, 2])), true);
      same(svdvals(matrix).allClose(Tensor.from([4, 2])), true);
      same(await refusal(() => cholesky(matrix)), 'linalg');
    },

    numpy({ median, log10, sqrt, unique }) {
      same(median([5, 1, 3, 9]).item(), 4);
      same(log10(1000).item(), 3);
      same(unique([2, 1, 2]).toArray(), [1, 2]);
      same(sqrt({ re: -4, im: 0 }).item(), { re: 0, im: 2 });
    },

    nn({ attention, linear, quantize }) {
      const weight = Tensor.full([9, 32], -2);
      for (const each of [weight, weight.to('fp16'), quantize(weight, 'q4_0')])
        same(linear(Tensor.full([6, 32], 127), each).get(5, 8), -8128);
      const heads = Tensor.ones([1, 2, 8, 8]);
      same(attention(heads, heads, heads).allClose(heads), true);
    },

    onnx({ readModel }) {
      // y = MatMulInteger(x, [[127], [-3]]), whose kernel is in the entry's own module.
      const file =
        '080a3a610a1a0a01780a0177120179220d4d61744d756c496e74656765723a001201672a160802080110032a0b7ffdffffffffffffffff014201775a130a0178120e0a0c080212080a0208010a02080262130a0179120e0a0c080612080a0208010a02080142040a001015';
      const model = readModel(
        Uint8Array.from(file.match(/../g), (byte) => Number.parseInt(byte, 16)),
      );
      same(model.run({ x: Tensor.from([[255, 2]], 'uint8') }).y.item(), 32_379);
    },

    sdk(sdk) {
      same(sdk.Tensor === Tensor, true);
    },

    async threads({ useThreads }) {
      const large = Tensor.ones([512, 512]);
      const { threads, reason } = await useThreads(2);
      if (hasThreads) same({ threads, reason }, { threads: 2 });
      else same([threads, typeof reason], [1, 'string']);
      same(large.matmul(large).sum().item(), 512 ** 3);
      same(Tensor.deserialize(large.serialize()).equals(large), true);
      same(await useThreads(1), { threads: 1 });
    },
  };

  const names = Object.keys(entries).sort();
  for (const name of names) {
    if (!checks[name]) throw new Error(`The smoke check has nothing for the entry ${name}.`);
    await checks[name](entries[name]);
  }
  return names;
}
