// Imports that scripts/lib/bundles.mjs resolves.
declare module '*.wasm' {
  const binary: import('./engine/binaries.ts').Binary;
  export default binary;
}

/** A worker's entry point, bundled into one script. */
declare module '*.ts?script' {
  const script: string;
  export default script;
}

declare module '*.sha256' {
  const text: string;
  export default text;
}
