// `npm run build:wasm`: compiles the C engine and updates the committed binaries in js/wasm.
import { HASH_FILE, hashSources } from './lib/binaries.mjs';
import { buildEngine } from './lib/engine-build.mjs';
import { writeGeneratedFiles } from './lib/generated.mjs';
import { main } from './lib/process.mjs';
import { writeAtomically } from './lib/project.mjs';

await main(async () => {
  writeGeneratedFiles();
  // Taken first, so that a source saved during the build leaves the binaries marked as stale.
  const hash = hashSources();
  for (const [name, bytes] of await buildEngine()) {
    writeAtomically(`js/wasm/${name}`, bytes);
    console.log(`js/wasm/${name}: ${bytes.length.toLocaleString('en-US')} bytes`);
  }
  writeAtomically(HASH_FILE, `${hash}\n`);
});
