// The SDK's wire format.
import { decodeBase64, encodeBase64 } from '#platform';
import { isOptions, shapeOf } from '../arguments.ts';
import { Dtype } from '../engine/abi.ts';
import { layoutOf } from '../engine/call.ts';
import { type Code, codeOf, NAMES, WIDTHS } from '../engine/dtypes.ts';
import { fail, show, TensorError } from '../engine/errors.ts';
import { withBytes } from '../engine/export.ts';
import { takeOver, upload } from '../engine/import.ts';
import type { View } from '../engine/view.ts';
import { define, definition } from '../op/definition.ts';
import { anything, self } from '../op/parameters.ts';
import type { SerializedTensor } from '../types.ts';

const OP = 'deserialize';

function serialize(op: string, view: View): SerializedTensor {
  const data = withBytes(op, view, (bytes) => {
    try {
      return encodeBase64(bytes);
    } catch (cause) {
      const remedy = 'use toBytes(), or serialize it in slices';
      return fail('memory', op, `${bytes.length} bytes do not fit a string; ${remedy}`, cause);
    }
  });
  return { data, shape: [...view.layout.shape], dtype: NAMES[view.layout.dtype] };
}

function decode(data: unknown): Uint8Array {
  if (typeof data !== 'string')
    fail('format', OP, `data must be a base64 string, not ${show(data)}`);
  try {
    return decodeBase64(data);
  } catch (cause) {
    return fail('format', OP, `data is not valid base64: ${show(data)}`, cause);
  }
}

/** What the SDK really sent under `label`, told by bytes per element, and the dtype to give. */
function sdkReading(label: Code, width: number): [sent: Code, given: Code] | undefined {
  const isHalf = label === Dtype.fp16 || label === Dtype.bf16;
  if (width === WIDTHS[label]) return [label === Dtype.bool ? Dtype.uint8 : label, label];
  if (isHalf && width === 4) return [Dtype.fp32, label];
  if (isHalf && width === 1) return [Dtype.int8, label];
  return label === Dtype.int8 && width === 4 ? [Dtype.int32, Dtype.int32] : undefined;
}

// The SDK's int4 holds any byte.
function readInt4(bytes: Uint8Array, shape: number[]): View {
  try {
    return upload(OP, bytes, Dtype.int8, layoutOf(OP, shape, Dtype.int4));
  } catch (error) {
    if (!(error instanceof TensorError) || error.code !== 'dtype') throw error;
    return takeOver(bytes, layoutOf(OP, shape, Dtype.int8));
  }
}

function deserialize(payload: unknown): View {
  if (!isOptions(payload)) {
    const hint = typeof payload === 'string' ? '; JSON.parse it first' : '';
    fail('format', OP, `expected { data, shape, dtype }, not ${show(payload)}${hint}`);
  }
  const fields: Partial<Record<keyof SerializedTensor, unknown>> = payload;
  for (const key of ['data', 'shape', 'dtype'] as const) {
    if (fields[key] === undefined) fail('format', OP, `the payload has no ${key}`);
  }
  const { dtype } = fields;
  const label = codeOf(OP, typeof dtype === 'string' ? dtype.toLowerCase() : dtype);
  const shape = shapeOf(OP, fields.shape);
  const { size } = layoutOf(OP, shape, label);
  const bytes = decode(fields.data);
  const reading = sdkReading(label, size || bytes.length ? bytes.length / size : WIDTHS[label]);
  if (!reading) {
    const needs = `shape ${show(shape)} of ${NAMES[label]} needs ${size * WIDTHS[label]} bytes`;
    fail('format', OP, `${needs}, but data holds ${bytes.length}`);
  }
  if (label === Dtype.int4) return readInt4(bytes, shape);
  const [sent, given] = reading;
  const layout = layoutOf(OP, shape, given);
  return sent === given ? takeOver(bytes, layout) : upload(OP, bytes, sent, layout);
}

export const payloads = define({
  serialize: definition('reads', [self], (op, [a]) => serialize(op, a)),
  deserialize: definition('imports', [anything('payload')], (_, [payload]) => deserialize(payload)),
});
