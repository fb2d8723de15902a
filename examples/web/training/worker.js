// Trains the digit reader, and reads drawings with it. `npm run demo` bundles this file, because the
// network is shared with Node and imports the library by name.
import { scope } from 'synor-tensor';
import { softmax } from 'synor-tensor/nn';
import { countCorrect, logitsOf, splitDigits, train } from '../../training/digit-reader.mjs';
import { serve } from '../lib/worker-calls.js';
import { fetchDigits } from '../tasks/digit-data.js';
import { scan, trace } from '../tasks/scan.js';

let latest;

async function trainReader(epochs, { report, signal }) {
  const payloads = await fetchDigits(signal).catch((error) => {
    throw new Error(`The digits did not load (${error.message}). Press Train to try again.`);
  });
  const { known, heldOut } = splitDigits(payloads);
  for (const { epoch, loss, params } of train(known, epochs)) {
    latest = params;
    await report({ epoch, loss, accuracy: countCorrect(params, heldOut) / heldOut.labels.size });
  }
}

/** The chance of each digit, from the network as it is now. */
const readDrawing = (strokes) =>
  scope(() => {
    const image = scan(trace(strokes), 0).reshape([1, 8, 8]);
    return softmax(logitsOf(latest, image)).flatten().toArray();
  });

serve({ trainReader, readDrawing });
