// Finds real speech for the tests: public-domain readings from LibriVox, which Debian packages.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../lib/process.mjs';

const DEBIAN = '/usr/share/pocketsphinx/test/data/librivox';

/** The paths of the recordings, which are mono WAV files of 16 bits at 16 kHz. */
export function recordings() {
  const folder = process.env.SYNOR_SPEECH || DEBIAN;
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  const found = names.filter((name) => name.endsWith('.wav'));
  if (found.length) return found.map((name) => path.join(folder, name));
  throw new Failure(
    `${folder} holds no recordings. Install them (on Debian: \`apt-get install pocketsphinx-testdata\`), ` +
      "or set SYNOR_SPEECH to a copy of PocketSphinx's test/data/librivox.",
  );
}
