// onnxruntime's `InferenceSession`, on a `Model`.
import { fail, isTensor, scope, show } from '../../core.ts';
import { openSource } from '../../io/sources.ts';
import { tagOf } from '../../io/tag.ts';
import type { Model, ValueInfo } from '../model.ts';
import { loadModel, readModel } from '../read.ts';
import { fromNative, type Tensor, type TensorLike, type Type, toNative, typeOf } from './tensor.ts';

export type ValueMetadata =
  | { readonly name: string; readonly isTensor: false }
  | {
      readonly name: string;
      readonly isTensor: true;
      readonly type: Type;
      readonly shape: readonly (number | string)[];
    };

/** Any other option, such as `executionProviders`, is accepted and has no effect. */
export interface SessionOptions {
  /** The files that hold the model's weights. */
  externalData?: readonly (string | { path: string; data: unknown })[];
}

type Options = SessionOptions | object;
type Feeds = Readonly<Record<string, TensorLike>>;
type Targets = Readonly<Record<string, TensorLike | null>>;

function metadataOf({ name, dtype, shape = [], isSequence }: ValueInfo): ValueMetadata {
  if (!dtype || isSequence) return { name, isTensor: false };
  return { name, isTensor: true, type: typeOf(dtype), shape };
}

const CREATE = 'InferenceSession.create';
const CHUNK_BYTES = 2 ** 20;

async function bytesOf(file: unknown): Promise<Uint8Array | ArrayBuffer> {
  if (ArrayBuffer.isView(file) || tagOf(file).endsWith('ArrayBuffer')) return file as Uint8Array;
  const source = await openSource(CREATE, file);
  const chunks: Blob[] = [];
  const room = new Uint8Array(CHUNK_BYTES);
  try {
    for (let chunk = await source.next(room); chunk; chunk = await source.next(room))
      chunks.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  } finally {
    await source.close();
  }
  return new Blob(chunks).arrayBuffer();
}

async function modelOf(source: unknown, { externalData: files = [] }: SessionOptions = {}) {
  const isPlace = typeof source === 'string' || tagOf(source) === 'URL';
  const externalData: Record<string, Uint8Array | ArrayBuffer> = {};
  for (const file of files) {
    // `loadModel` finds a file beside the model by itself, and streams it.
    if (typeof file !== 'string') externalData[file.path] = await bytesOf(file.data);
    else if (!isPlace) externalData[file] = await bytesOf(file);
  }
  return isPlace
    ? loadModel(source as string, { externalData })
    : readModel(source as Uint8Array, { externalData });
}

/** onnxruntime's `InferenceSession`. It computes on the calling thread, as every op does. */
export class InferenceSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  readonly inputMetadata: readonly ValueMetadata[];
  readonly outputMetadata: readonly ValueMetadata[];
  readonly #model: Model;

  private constructor(model: Model) {
    if (!model?.inputs)
      fail('argument', 'InferenceSession', 'make one with InferenceSession.create');
    this.#model = model;
    this.inputNames = model.inputs.map(({ name }) => name);
    this.outputNames = model.outputs.map(({ name }) => name);
    this.inputMetadata = model.inputs.map(metadataOf);
    this.outputMetadata = model.outputs.map(metadataOf);
  }

  /** Loads a model from a URL, a path or its bytes. */
  static create(
    source: string | ArrayBufferLike | Uint8Array,
    options?: Options,
  ): Promise<InferenceSession>;
  static create(
    buffer: ArrayBufferLike,
    byteOffset: number,
    byteLength?: number,
    options?: Options,
  ): Promise<InferenceSession>;
  static async create(
    source: string | ArrayBufferLike | Uint8Array,
    ...rest: unknown[]
  ): Promise<InferenceSession> {
    const [offset, length] = rest.filter((each) => typeof each === 'number');
    const options = rest.find((each) => each && typeof each === 'object') as SessionOptions;
    const part =
      offset === undefined ? source : new Uint8Array(source as ArrayBuffer, offset, length);
    return new InferenceSession(await modelOf(part, options));
  }

  /**
   * The outputs by name: all, or those that `fetches` lists. In an object of fetches, a tensor is written to
   * and given back, and `null` asks for a new one. The options have no effect.
   */
  async run(
    feeds: Feeds,
    fetches?: readonly string[] | Targets | object,
    _options?: object,
  ): Promise<Record<string, Tensor>> {
    const op = 'InferenceSession.run';
    if (typeof feeds !== 'object' || !feeds || Array.isArray(feeds))
      fail('argument', op, `expected an object of tensors by name, not ${show(feeds)}`);
    const targets = (fetches ?? {}) as Targets;
    const named = this.outputNames.filter((name) => typeof targets[name] === 'object');
    const outputs = Array.isArray(fetches) ? fetches : named.length ? named : undefined;
    return scope(() => {
      const given = Object.entries(feeds).map(([name, feed]) => [
        name,
        toNative(`${op}: input '${name}'`, feed),
      ]);
      const results = Object.entries(this.#model.run(Object.fromEntries(given), { outputs }));
      return Object.fromEntries(
        results.map(([name, result]) => {
          const place = `${op}: output '${name}'`;
          if (!isTensor(result))
            fail('dtype', place, 'it is no tensor; run the model with loadModel');
          const made = fromNative(place, result);
          return [
            name,
            named.includes(name) && targets[name] ? filled(place, targets[name], made) : made,
          ];
        }),
      );
    });
  }

  /** Frees the weights at once. */
  async release(): Promise<void> {
    this.#model.dispose();
  }

  /** Does nothing. `Model` has `profile`. */
  startProfiling(): void {}

  /** Does nothing. */
  endProfiling(): void {}
}

function filled(op: string, target: TensorLike, result: Tensor): Tensor {
  const [wanted, found] = [result, target].map(({ type, dims }) => `${type} of ${show(dims)}`);
  if (wanted !== found) fail('shape', op, `its tensor must be ${wanted}, not ${found}`);
  const [to, from] = [target.data as ArrayBufferView, result.data].map(
    ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
  );
  to.set(from);
  return target as Tensor;
}
