// Import maps do not reach workers, so the library's paths are given here, once.
// With a bundler, these would be 'synor-tensor' and its entries.
export { compile } from '../../../dist/browser/compile.js';
export { engineInfo, scope, Tensor } from '../../../dist/browser/index.js';
export { load } from '../../../dist/browser/io.js';
export { useThreads } from '../../../dist/browser/threads.js';
