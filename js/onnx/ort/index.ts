// What code that is written for onnxruntime-web imports.
import { type SessionOptions as Options, InferenceSession as Session } from './session.ts';
import {
  type DataTypeMap,
  Tensor as OrtTensor,
  type TensorConstructor,
  type Type,
} from './tensor.ts';

type Flags = Record<string, unknown>;

const env: Flags & Record<'versions' | 'wasm' | 'webgl' | 'webgpu', Flags> = {
  logLevel: 'warning',
  // With a `web` version, transformers.js would download onnxruntime's binary.
  versions: {},
  wasm: {},
  webgl: {},
  webgpu: {},
};

/** Stands in for onnxruntime-web, without its strings, 4-bit types, images and GPU buffers. */
export const ort = {
  /** `create` takes a URL, a path or bytes. Of its options, only `externalData` has an effect. */
  InferenceSession: Session,
  /** A typed array with a `type` and `dims`, which sessions take and give. */
  Tensor: OrtTensor as TensorConstructor,
  /** Takes onnxruntime's settings, none of which has an effect. For threads, call `useThreads`. */
  env,
};

export declare namespace ort {
  type InferenceSession = Session;
  type Tensor = OrtTensor;
  type TypedTensor<T extends Type> = OrtTensor<T>;
  namespace InferenceSession {
    type SessionOptions = Options & Flags;
    type OnnxValueMapType = Readonly<Record<string, OrtTensor>>;
    type FeedsType = OnnxValueMapType;
    type ReturnType = OnnxValueMapType;
  }
  namespace Tensor {
    type Type = keyof DataTypeMap;
    type DataType = DataTypeMap[Type];
  }
}
