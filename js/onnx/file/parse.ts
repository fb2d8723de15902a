// From a file to its messages.
import { FORMATS, MISHAPS, SIGNATURE_BYTES } from '../../io/identify.ts';
import type { Reading } from '../../io/reading.ts';
import { invalid } from '../refuse.ts';
import type { Input } from './input.ts';
import { MODEL } from './messages.ts';
import type { ModelProto } from './protos.ts';

// No model starts as any of these do.
const OTHERS: [RegExp, string][] = [
  ...MISHAPS,
  [/^.\0{3}ORTM/s, "in onnxruntime's own format (.ort); use the .onnx file that it was made from"],
  [/^.\0{3}TFL3/s, 'a TensorFlow Lite model; convert it to ONNX'],
  [/^GGUF/, 'a GGUF model; use its ONNX version'],
  [/^\s*\{\s*"/, 'JSON text, perhaps an error or a config; check the URL'],
  ...FORMATS.map(([signature, format]): [RegExp, string] => [
    signature,
    `${format === 'npz' ? 'a zip archive, such as a PyTorch checkpoint' : format}, not ONNX; export the model with its graph`,
  ]),
];

export function* parseModel(start: Uint8Array, input: Input): Reading<ModelProto> {
  const text = String.fromCharCode(...start.subarray(0, SIGNATURE_BYTES));
  const other = OTHERS.find(([signature]) => signature.test(text));
  if (other) invalid(`the file is ${other[1]}`);
  return yield* input.message(MODEL);
}
