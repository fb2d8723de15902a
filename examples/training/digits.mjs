// Trains a small convolutional network to read handwritten digits.
import { readFileSync } from 'node:fs';
import { seed } from 'synor-tensor';
import { countCorrect, splitDigits, train } from './digit-reader.mjs';

const EPOCHS = 30;

const file = new URL('../data/digits.json', import.meta.url);
const { known, heldOut } = splitDigits(JSON.parse(readFileSync(file, 'utf8')));

seed(1);
const start = performance.now();
let trained;
for (const { epoch, loss, params } of train(known, EPOCHS)) {
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  // A terminal keeps one line up to date, and a log gets them all.
  const end = process.stdout.isTTY && epoch < EPOCHS ? '\r' : '\n';
  process.stdout.write(`Epoch ${epoch} of ${EPOCHS}, loss ${loss.toFixed(3)}, ${seconds} s${end}`);
  trained = params;
}

const [correct, total] = [countCorrect(trained, heldOut), heldOut.labels.size];
console.log(`
Accuracy ${((100 * correct) / total).toFixed(1)}% (${correct} of ${total} held-out digits)

Data: E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, CC BY 4.0`);
