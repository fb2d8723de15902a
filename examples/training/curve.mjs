// Fits a damped oscillation to noisy samples of one, by gradient descent.
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { adam, cosineSchedule, grad } from 'synor-tensor/grad';

const TRUTH = { amplitude: 2, damping: 0.4, frequency: 3, phase: 0.7 };
const GUESS = { amplitude: 1, damping: 1, frequency: 2, phase: 0 };
const NOISE = 0.05;
const STEPS = 1000;

const asTensors = (numbers) =>
  Object.fromEntries(Object.entries(numbers).map(([name, x]) => [name, Tensor.scalar(x)]));

function curve({ amplitude, damping, frequency, phase }, time) {
  const envelope = time.mul(damping).neg().exp().mul(amplitude);
  return time.mul(frequency).add(phase).cos().mul(envelope);
}

seed(1);
const time = Tensor.linspace(0, 6, 400);
const samples = curve(asTensors(TRUTH), time).add(Tensor.randn(time.shape).mul(NOISE));
const loss = (params) => curve(params, time).sub(samples).square().mean();

const optimizer = adam({ learningRate: cosineSchedule(0.05, STEPS) });
const step = compile((params, state) => optimizer.update(params, grad(loss)(params), state));

let params = asTensors(GUESS);
let state = optimizer.init(params);
for (let i = 0; i < STEPS; i++) ({ params, state } = step(params, state));

const report = (name, found, truth) =>
  console.log(`${name.padEnd(10)} ${found.item().toFixed(3)} (truly ${truth})`);
for (const [name, value] of Object.entries(params)) report(name, value, TRUTH[name]);
report('noise', loss(params).sqrt(), NOISE);
