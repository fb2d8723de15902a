/// <reference lib="esnext.disposable" preserve="true" />

import { apply, bytesIn, fail, limitArguments, scope, Tensor, viewOf } from '../core.ts';
import type { Copy } from '../engine/dtypes.ts';
import type { Indices } from '../tensor.ts';
import { BLOCK_BYTES } from './formats.ts';
import { weights } from './weights.ts';

/** Blocks of 32 weights with an fp16 scale: in 34 bytes with 8-bit codes, or 18 with 4-bit ones. */
export type QuantizedFormat = 'q8_0' | 'q4_0';

// Safari lacks the symbol, and there compilers of `using` look for the registered one.
const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/** A matrix of 8-bit or 4-bit weights for `linear`. Like a tensor, it needs no disposing. */
export class QuantizedTensor {
  /** [out, in]. */
  readonly shape: readonly number[];
  /** How the weights are stored. */
  readonly format: QuantizedFormat;
  /** @internal A plain property, so that a `scope` that returns this keeps it. */
  readonly blocks: Tensor;

  /** @internal */
  constructor(blocks: Tensor, shape: readonly number[], format: QuantizedFormat) {
    if (!(blocks instanceof Tensor))
      fail('argument', 'QuantizedTensor', 'make one with quantize or fromBytes');
    this.blocks = blocks;
    this.shape = Object.freeze(Array.from(shape));
    this.format = format;
  }

  /** From the bytes of a GGUF tensor of type Q8_0 or Q4_0, which are copied. */
  static fromBytes(
    bytes: Uint8Array | ArrayBuffer,
    shape: readonly number[],
    format: QuantizedFormat,
  ): QuantizedTensor {
    limitArguments('fromBytes', 3, arguments);
    return scope(() => {
      const source = Tensor.from(bytesIn('fromBytes', bytes));
      return new QuantizedTensor(
        apply(weights.fromBytes, undefined, [source, shape, format]),
        shape,
        format,
      );
    });
  }

  /** The length of `toBytes()`. In memory, the rows are rounded up to a multiple of 8. */
  get byteSize(): number {
    return ((this.shape[0] * this.shape[1]) / 32) * BLOCK_BYTES[this.format];
  }

  /** The weights, as `fp32`. */
  dequantize(): Tensor {
    return apply(weights.dequantize, this.blocks, arguments);
  }

  /** Some rows, as `fp32`: an embedding lookup. */
  take(rows: Indices): Tensor {
    return apply(weights.take, this.blocks, arguments);
  }

  /** The bytes of GGUF's Q8_0 or Q4_0. */
  toBytes(): Copy<Uint8Array> {
    return scope(() => apply<Tensor>(weights.toBytes, this.blocks, arguments).toBytes());
  }

  /** Lets it outlive every `scope`. */
  keep(): this {
    limitArguments('keep', 0, arguments);
    this.blocks.keep();
    return this;
  }

  /** Frees it at once. */
  dispose(): void {
    limitArguments('dispose', 0, arguments);
    this.blocks.dispose();
  }

  /** For `using`. */
  [dispose](): void {
    this.dispose();
  }
}

// The bundler renames classes, and users see this name.
Object.defineProperty(QuantizedTensor, 'name', { value: 'QuantizedTensor' });

/** Rounds a matrix as GGUF's tools do. Its rows must be a multiple of 32 long, and finite. */
export function quantize(weight: Tensor, format: QuantizedFormat): QuantizedTensor {
  const blocks = apply<Tensor>(weights.quantize, undefined, arguments);
  return new QuantizedTensor(blocks, viewOf('quantize', weight).layout.shape, format);
}
