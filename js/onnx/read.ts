// From a file's bytes to a model.
import { bytesIn, limitArguments, optionsOf, pin, scope, viewOf } from '../core.ts';
import { parseModel } from './file/messages.ts';
import { link } from './graph/link.ts';
import { infoOf, Model } from './model.ts';
import { placed } from './refuse.ts';
import { PASSES } from './rewrite/index.ts';
import { rewrite, weightsOf } from './rewrite/rewrite.ts';

export interface ReadOptions {
  /** The bytes of the files that hold the model's weights, by the names that it gives them. */
  externalData?: Readonly<Record<string, Uint8Array | ArrayBuffer>>;
}

/** Reads an ONNX file. The bytes are copied. */
export function readModel(bytes: Uint8Array | ArrayBuffer, options?: ReadOptions): Model {
  const op = 'readModel';
  limitArguments(op, 2, arguments);
  optionsOf(op, options, ['externalData']);
  const file = bytesIn(op, bytes);
  try {
    return scope(() => {
      const graph = link(parseModel(file));
      const outputs = graph.outputs.map(infoOf);
      rewrite(graph, PASSES);
      const weights = weightsOf(graph);
      for (const weight of weights) pin(viewOf(op, weight));
      return new Model(graph, outputs, weights);
    });
  } catch (cause) {
    throw placed(op, cause);
  }
}
