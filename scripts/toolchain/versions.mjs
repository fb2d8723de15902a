// Every pinned tool that does not come from package.json. A changed pin installs afresh.
export const versions = {
  emscripten: '4.0.9',
  clang: '21.1.8',
  lld: '21.1.8',
  'llvm-tools': '21.1.8',
  binaryen: '121',
  cmake: '4.4.4',
  ninja: '1.13.2',
  simde: '0.8.2',
  node20: '20.20.2',
  node26: '26.10.0',
  python: '3.12',
  numpy: '2.4.6',
  scipy: '1.17.1',
  ml_dtypes: '0.7.0',
  safetensors: '0.8.0',
  gguf: '0.19.0',
  onnx: '1.24.0',
  onnxruntime: '1.32.0',
  '@huggingface/transformers': '4.3.2',
  'pytorch-cpu': '2.13.0',
  transformers: '5.17.0',
  timm: '1.0.27',
  ruff: '0.17.8',
  gcovr: '8.9',
  'clang-format': '21.1.8',
  'clang-tidy': '21.1.6',
};

/** `name==version` for each name, as both conda and pip read it. */
export const pinned = (...names) => names.map((name) => `${name}==${versions[name]}`);
