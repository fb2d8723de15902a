// From a file to a model.
import {
  bytesIn,
  fail,
  isOptions,
  limitArguments,
  optionsOf,
  pin,
  scope,
  show,
  type Tensor,
  viewOf,
} from '../core.ts';
import { type Reading, readPieces } from '../io/reading.ts';
import { nameOf } from '../io/sources.ts';
import { type Progress, readSource, type StreamOptions, streamOptionsOf } from '../io/stream.ts';
import { externalTensors, placeBeside, plainName, readExternal } from './file/external.ts';
import { Input } from './file/input.ts';
import { parseModel } from './file/parse.ts';
import type { ModelProto, TensorProto } from './file/protos.ts';
import { link } from './graph/link.ts';
import { infoOf, Model } from './model.ts';
import { placed } from './refuse.ts';
import { PASSES } from './rewrite/index.ts';
import { rewrite, weightsOf } from './rewrite/rewrite.ts';
import { dispose } from './values.ts';

export interface ReadOptions {
  /** The bytes of the files that hold the model's weights, by the names that it gives them. */
  externalData?: Readonly<Record<string, Uint8Array | ArrayBuffer>>;
}

export interface LoadModelOptions extends ReadOptions, StreamOptions {}

function* placing<T>(place: string, reading: Reading<T>): Reading<T> {
  try {
    return yield* reading;
  } catch (cause) {
    throw placed(place, cause);
  }
}

/** The steps that `readModel` and `loadModel` share. */
class Loading {
  /** The weights that are in the heap before there is a graph to hold them. */
  readonly made: Tensor[] = [];
  readonly #given: Map<string | undefined, Uint8Array>;

  constructor(
    readonly op: string,
    externalData: unknown = {},
  ) {
    if (!isOptions(externalData))
      fail(
        'argument',
        op,
        `externalData must be an object of bytes by name, not ${show(externalData)}`,
      );
    this.#given = new Map(
      Object.entries(externalData as object).map(([name, bytes]) => [
        plainName(name),
        bytesIn(`${op}: externalData[${show(name)}]`, bytes),
      ]),
    );
  }

  #placing<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw placed(this.op, cause);
    }
  }

  external(name: string, tensors: TensorProto[], input: Input): Reading<void> {
    return placing(`${this.op}: the external data ${show(name)}`, readExternal(input, tensors));
  }

  /** Reads the external data that was given, and lists the files that were not. */
  readGiven(proto: ModelProto): [string, TensorProto[]][] {
    const files = this.#placing(() => externalTensors(proto));
    for (const [name, tensors] of files) {
      const bytes = this.#given.get(name);
      if (bytes) readHeld(this.external(name, tensors, new Input(bytes, this.made)));
    }
    return [...files].filter(([name]) => !this.#given.has(name));
  }

  miss(name: string): never {
    const remedy = 'give its bytes in externalData, or use loadModel with a path or a URL';
    return fail('argument', this.op, `the model has weights in the file ${show(name)}; ${remedy}`);
  }

  finish(proto: ModelProto): Model {
    return this.#placing(() =>
      scope(() => {
        const graph = link(proto);
        // From here on the graph's handles are the only ones, so a rewrite frees what it replaces.
        dispose(this.made);
        const outputs = graph.outputs.map(infoOf);
        rewrite(graph, PASSES);
        const weights = weightsOf(graph);
        for (const weight of weights) pin(viewOf(this.op, weight));
        return new Model(graph, outputs, weights);
      }),
    );
  }
}

/** For an input that has all its bytes, and so asks for none. */
const readHeld = <T>(reading: Reading<T>): T => readPieces(reading, [].values());

/** Reads an ONNX file. The bytes are copied. */
export function readModel(bytes: Uint8Array | ArrayBuffer, options?: ReadOptions): Model {
  const op = 'readModel';
  limitArguments(op, 2, arguments);
  const loading = new Loading(op, optionsOf(op, options, ['externalData']).externalData);
  const file = bytesIn(op, bytes);
  try {
    const proto = readHeld(placing(op, parseModel(file, new Input(file, loading.made))));
    for (const [name] of loading.readGiven(proto)) loading.miss(name);
    return loading.finish(proto);
  } finally {
    dispose(loading.made);
  }
}

/**
 * Streams an ONNX file from a URL, a `Response`, a `Blob` or, in Node, a path. External data that is not
 * given is read from the same folder, and the total of `onProgress` grows with each such file.
 */
export async function loadModel(
  source: string | URL | Response | Blob,
  options?: LoadModelOptions,
): Promise<Model> {
  const op = 'loadModel';
  limitArguments(op, 2, arguments);
  const given = optionsOf(op, options, ['onProgress', 'signal', 'externalData']);
  const { onProgress, signal } = streamOptionsOf(op, given);
  const loading = new Loading(op, given.externalData);
  let last: Progress = { loaded: 0, total: 0 };

  function read<T>(from: unknown, parse: (start: Uint8Array, input: Input) => Reading<T>) {
    const before = last.loaded;
    const report = ({ loaded, total }: Progress) => {
      last = { loaded: before + loaded, total: total && before + total };
      onProgress?.({ ...last });
    };
    return readSource(op, from, { onProgress: report, signal }, (start, sizes) =>
      parse(start, new Input(sizes, loading.made)),
    );
  }

  try {
    const proto = await read(source, (start, input) =>
      placing(`${op}: ${nameOf(source)}`, parseModel(start, input)),
    );
    for (const [name, tensors] of loading.readGiven(proto)) {
      const place = await placeBeside(op, source, name);
      await read(place ?? loading.miss(name), (_, input) => loading.external(name, tensors, input));
    }
    // The end of a file of weights is never asked for.
    if (last.total !== last.loaded) onProgress?.({ loaded: last.loaded, total: last.loaded });
    signal?.throwIfAborted();
    return loading.finish(proto);
  } finally {
    dispose(loading.made);
  }
}
