import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Writes all of `chunks` to `file`. A failure or Ctrl-C leaves nothing behind. */
export async function writeWhole(file, chunks) {
  const partial = `${file}.${randomUUID()}.incomplete`;
  function cleanUp() {
    for (const signal of SIGNALS) process.off(signal, quit);
    fs.rmSync(partial, { force: true });
  }
  function quit(signal) {
    cleanUp();
    process.kill(process.pid, signal);
  }

  fs.mkdirSync(path.dirname(file), { recursive: true });
  for (const signal of SIGNALS) process.on(signal, quit);
  try {
    // Opened at once, or it could appear after the cleaning up.
    await pipeline(chunks, fs.createWriteStream(partial, { fd: fs.openSync(partial, 'w') }));
    fs.renameSync(partial, file);
  } finally {
    cleanUp();
  }
}
