// The committed files that are derived from others.
import { abiFiles, elementwiseHeader } from './abi.mjs';
import { manifest } from './manifest.mjs';
import { Failure } from './process.mjs';
import { readIfPresent, writeAtomically } from './project.mjs';

// In order: the second reads the header that the first writes.
const GENERATORS = [elementwiseHeader, abiFiles, manifest];

const isCurrent = ([file, text]) => readIfPresent(file)?.replaceAll('\r\n', '\n') === text.trim();
const staleFilesOf = (generate) => Object.entries(generate()).filter((file) => !isCurrent(file));

export function writeGeneratedFiles() {
  for (const generate of GENERATORS)
    for (const file of staleFilesOf(generate)) writeAtomically(...file);
}

export function checkGeneratedFiles() {
  const stale = GENERATORS.flatMap(staleFilesOf).map(([file]) => file);
  if (stale.length > 0)
    throw new Failure(
      `Out of date: ${stale.join(', ')}. Run \`npm run build\` and commit the result.`,
    );
}
