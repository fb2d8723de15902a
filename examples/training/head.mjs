// Sorts a shop's messages by topic: MiniLM stays frozen, and one linear layer learns from its embeddings.
import { readFileSync } from 'node:fs';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { adamW, grad } from 'synor-tensor/grad';
import { crossEntropy, linear, softmax } from 'synor-tensor/nn';
import { runCommand } from '../models/command.mjs';
import { MINILM, openMiniLm } from '../models/minilm.mjs';

const STEPS = 300;

const file = new URL('../data/messages.json', import.meta.url);
const { known, heldOut } = JSON.parse(readFileSync(file, 'utf8'));
const topics = Object.keys(known);

function embedded(messagesByTopic, embed) {
  const lists = topics.map((topic) => messagesByTopic[topic]);
  const labels = lists.flatMap((messages, label) => messages.map(() => label));
  return { x: Tensor.stack(lists.flat().map(embed)), labels: Tensor.from(labels, 'int32') };
}

const logitsOf = ({ weight, bias }, x) => linear(x, weight, bias);

function trainHead({ x, labels }) {
  const loss = (params) => crossEntropy(logitsOf(params, x), labels);
  const optimizer = adamW({ learningRate: 0.02, weightDecay: 0.1 });
  const step = compile((params, state) => optimizer.update(params, grad(loss)(params), state));

  const weight = Tensor.zeros([topics.length, x.shape[1]]);
  let params = { weight, bias: Tensor.zeros([topics.length]) };
  let state = optimizer.init(params);
  for (let i = 0; i < STEPS; i++) ({ params, state } = step(params, state));
  return params;
}

const usage = 'head.mjs [MESSAGE...] [--precision q8_0]';

await runCommand({ usage, model: MINILM, leastWords: 0 }, async ({ files, precision, words }) => {
  const embed = await openMiniLm(files, precision);
  const head = trainHead(embedded(known, embed));

  const { x, labels } = embedded(heldOut, embed);
  const correct = logitsOf(head, x).argmax(1).eq(labels).sum().item();
  console.log(`${correct} of ${labels.size} held-out messages are sorted rightly.`);
  for (const message of words) {
    const { values, indices } = softmax(logitsOf(head, embed(message))).topk(1);
    console.log(values.item().toFixed(2), `${topics[indices.item()]}:`, message);
  }
});
