import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import { it } from 'node:test';
import { Tensor, TensorError } from 'synor-tensor';
import { createRunner } from 'synor-tensor/jobs';
import { inChild } from '../support/child.mjs';

const small = { op: 'add', inputs: [Tensor.from([1, 2]).serialize()], args: [1] };
const large = () => ({
  op: 'matmul',
  inputs: [Tensor.ones([2048, 2048]), Tensor.ones([2048, 2048])],
});
const isError = (code, pattern) => (error) =>
  error instanceof TensorError && error.code === code && pattern.test(error.message);

function open(t, options) {
  const runner = createRunner(options);
  t.after(runner.close);
  return runner;
}

async function assertWorks(pending) {
  assert.deepEqual((await pending).outputs, [Tensor.from([2, 3]).serialize()]);
}

it('gives payloads for payloads, and tensors for tensors', async (t) => {
  const runner = open(t);
  await assertWorks(runner.run(small));
  const input = Tensor.from(
    [
      [1, 2],
      [3, 4],
    ],
    'fp16',
  );
  const { outputs } = await runner.run({ op: 'matmul', inputs: [input.T, input.serialize()] });
  assert.deepEqual(
    [outputs[0].dtype, outputs[0].toArray()],
    [
      'fp16',
      [
        [10, 14],
        [14, 20],
      ],
    ],
  );
  assert.deepEqual(input.toArray(), [
    [1, 2],
    [3, 4],
  ]);
});

it('rejects a bad job with its TensorError, and runs the next', async (t) => {
  const runner = open(t, { maxBytes: 100 });
  await assert.rejects(runner.run({ op: 'zeros', args: [[26]] }), isError('shape', /limit of 100/));
  await assert.rejects(runner.run({ op: 'eval' }), isError('argument', /not an operation/));
  await assert.rejects(runner.run({ ...small, args: [() => {}] }), isError('format', /only JSON/));
  await assertWorks(runner.run(small));
});

it('aborts a job that is running, waiting or not yet sent', async (t) => {
  const runner = open(t);
  const [running, waiting] = [new AbortController(), new AbortController()];
  const aborted = [
    runner.run(large(), { signal: running.signal }),
    runner.run(small, { signal: waiting.signal }),
    runner.run(small, { signal: AbortSignal.abort() }),
  ];
  const last = runner.run(small);
  waiting.abort();
  running.abort();
  await Promise.all(aborted.map((job) => assert.rejects(job, { name: 'AbortError' })));
  await assertWorks(last);
});

const ABORTS = {
  'one signal': (controls) => controls[0].abort(),
  'a loop over their signals': (controls) => controls.map((control) => control.abort()),
  'a timer each': (controls) => controls.map((control) => setTimeout(() => control.abort())),
};

for (const [way, abort] of Object.entries(ABORTS)) {
  it(`starts no new worker for a queue that is aborted by ${way}`, async (t) => {
    const runner = open(t);
    const started = t.mock.fn();
    process.on('worker', started);
    t.after(() => process.off('worker', started));
    const shared = way === 'one signal' && new AbortController();
    const controls = Array.from({ length: 1000 }, () => shared || new AbortController());
    const jobs = controls.map(({ signal }, i) => runner.run(i ? small : large(), { signal }));
    assert.equal(getEventListeners(controls[0].signal, 'abort').length, 1);
    abort(controls);
    // Every timer is due before the first of them runs.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    await Promise.all(jobs.map((job) => assert.rejects(job, { name: 'AbortError' })));
    await assertWorks(runner.run(small));
    assert.equal(started.mock.callCount(), 2, 'one for the first job, and one for the last');
    assert.equal(getEventListeners(controls[0].signal, 'abort').length, 0);
  });
}

it('rejects the job in flight when its worker dies, and runs the next', async (t) => {
  const runner = open(t);
  const started = once(process, 'worker');
  const [doomed, next] = [runner.run(large()), runner.run(small)];
  (await started)[0].terminate();
  await assert.rejects(doomed, isError('engine', /worker died/));
  await assertWorks(next);
});

it('rejects what is pending when it closes, and all that follows', async (t) => {
  const runner = open(t);
  const pending = runner.run(small);
  runner.close();
  await assert.rejects(pending, isError('engine', /closed/));
  await assert.rejects(runner.run(small), isError('engine', /closed/));
});

it('lets the process exit once it is idle, and follows the deterministic setting', async () => {
  const isSame = await inChild(async () => {
    const { Tensor, configure } = await import('synor-tensor');
    const { createRunner } = await import('synor-tensor/jobs');
    configure({ deterministic: true });
    const a = Tensor.randn([99, 99]);
    const { outputs } = await createRunner().run({ op: 'matmul', inputs: [a, a] });
    return outputs[0].equals(a.matmul(a));
  }, ['--disallow-code-generation-from-strings']);
  assert.equal(isSame, true);
});
