// The messages of onnx.proto that a model is made of, with the fields that matter to running it.

import type { Input } from './input.ts';
import type {
  AttributeProto,
  FunctionProto,
  GraphProto,
  ModelProto,
  NodeProto,
  SparseProto,
  TensorProto,
  TypeProto,
  ValueProto,
} from './protos.ts';
import { readElements } from './tensors.ts';
import {
  BYTES,
  FIXED32,
  FIXED64,
  type Field,
  type Message,
  nested,
  type Reader,
  VARINT,
} from './wire.ts';

const message = <T>(blank: () => T, fields: Message<T>['fields']): Message<T> => ({
  blank,
  fields,
});

/** The default domain has two names. */
const readDomain = (reader: Reader) => reader.text().replace(/^ai\.onnx$/, '');

const PAIR = message(() => ['', ''], {
  1: (pair, reader) => (pair[0] = reader.text()),
  2: (pair, reader) => (pair[1] = reader.text()),
});

/** Packed floats have the bytes that `raw_data` would. */
const elements = (type: number): Field<TensorProto> =>
  Object.assign((tensor: TensorProto, reader: Reader) => tensor.parts.push(reader.repeated(type)), {
    *stream(tensor: TensorProto, input: Input, length: number) {
      tensor.parts.push(yield* readElements(input, tensor, length));
    },
  });

const dims: Field<{ dims: number[] }> = (tensor, reader) => {
  const sizes: (number | bigint)[] = [];
  reader.numbers(sizes, VARINT);
  for (const size of sizes) tensor.dims.push(Number(size));
};

const varints: Field<TensorProto> = (tensor, reader) => {
  tensor.varints ??= [];
  tensor.varints.push(reader.repeated(VARINT));
};

const TENSOR = message<TensorProto>(() => ({ name: '', dims: [], type: 0, parts: [] }), {
  1: dims,
  2: (tensor, reader) => (tensor.type = reader.integer()),
  4: elements(FIXED32),
  5: varints,
  7: varints,
  8: (tensor, reader) => (tensor.name = reader.text()),
  9: elements(BYTES),
  10: elements(FIXED64),
  11: varints,
  13(tensor, reader) {
    const [key, value] = reader.message(PAIR);
    if (key === 'location' || key === 'offset' || key === 'length') tensor[key] = value;
  },
  14: (tensor, reader) => (tensor.isExternal = reader.integer() === 1),
});

const SPARSE = message<SparseProto>(
  () => ({ values: TENSOR.blank(), indices: TENSOR.blank(), dims: [] }),
  {
    1: (sparse, reader) => (sparse.values = reader.message(TENSOR)),
    2: (sparse, reader) => (sparse.indices = reader.message(TENSOR)),
    3: dims,
  },
);

const SIZE = message<{ size: number | string }>(() => ({ size: '?' }), {
  1(into, reader) {
    const size = reader.integer();
    into.size = size < 0 ? '?' : size;
  },
  2: (into, reader) => (into.size = reader.text() || '?'),
});

const SHAPE = message<(number | string)[]>(() => [], {
  1: (shape, reader) => shape.push(reader.message(SIZE).size),
});

const TENSOR_TYPE = message<TypeProto>(() => ({}), {
  1: (type, reader) => (type.element = reader.integer()),
  2: (type, reader) => (type.shape = reader.message(SHAPE)),
});

const HELD_TYPE = message<TypeProto>(() => ({}), {
  1: (type, reader) => Object.assign(type, reader.message(TYPE)),
});

const TYPE: Message<TypeProto> = message<TypeProto>(() => ({}), {
  1: (type, reader) => Object.assign(type, reader.message(TENSOR_TYPE)),
  4: (type, reader) => (type.sequenceOf = reader.message(HELD_TYPE)),
  9: (type, reader) => (type.optionalOf = reader.message(HELD_TYPE)),
});

const VALUE = message<ValueProto>(() => ({ name: '' }), {
  1: (value, reader) => (value.name = reader.text()),
  2: (value, reader) => (value.type = reader.message(TYPE)),
});

const ATTRIBUTE = message<AttributeProto>(() => ({ name: '', kind: 0, numbers: [], texts: [] }), {
  1: (attribute, reader) => (attribute.name = reader.text()),
  2: (attribute, reader) => (attribute.number = reader.expect(FIXED32).readFloat()),
  3: (attribute, reader) => (attribute.number = reader.expect(VARINT).readExact()),
  4: (attribute, reader) => (attribute.text = reader.text()),
  5: nested(
    () => TENSOR,
    (attribute, tensor) => (attribute.tensor = tensor),
  ),
  6: nested(
    () => GRAPH,
    (attribute, graph) => (attribute.graph = graph),
  ),
  7: (attribute, reader) => reader.numbers(attribute.numbers, FIXED32),
  8: (attribute, reader) => reader.numbers(attribute.numbers, VARINT),
  9: (attribute, reader) => attribute.texts.push(reader.text()),
  14: (attribute, reader) => (attribute.type = reader.message(TYPE)),
  20: (attribute, reader) => (attribute.kind = reader.integer()),
  21: (attribute, reader) => (attribute.reference = reader.text()),
  22: (attribute, reader) => (attribute.tensor = reader.message(SPARSE)),
});

// Exporters repeat a few attributes, and the constants in them, thousands of times.
const SHARED_ATTRIBUTE: Message<AttributeProto> = { ...ATTRIBUTE, isShared: true };

const NODE = message<NodeProto>(
  () => ({ name: '', op: '', domain: '', overload: '', inputs: [], outputs: [], attributes: [] }),
  {
    1: (node, reader) => node.inputs.push(reader.text()),
    2: (node, reader) => node.outputs.push(reader.text()),
    3: (node, reader) => (node.name = reader.text()),
    4: (node, reader) => (node.op = reader.text()),
    5: nested(
      () => SHARED_ATTRIBUTE,
      (node, attribute) => node.attributes.push(attribute),
    ),
    7: (node, reader) => (node.domain = readDomain(reader)),
    8: (node, reader) => (node.overload = reader.text()),
  },
);

/** A list that grew by `push` has room for 16 more, which would be most of a node's memory. */
function trimmed(node: NodeProto): NodeProto {
  node.inputs = node.inputs.slice();
  node.outputs = node.outputs.slice();
  node.attributes = node.attributes.slice();
  return node;
}

const nodes = nested(
  () => NODE,
  (holder: { nodes: NodeProto[] }, node) => holder.nodes.push(trimmed(node)),
);

const GRAPH: Message<GraphProto> = message<GraphProto>(
  () => ({ nodes: [], initializers: [], inputs: [], outputs: [] }),
  {
    1: nodes,
    5: nested(
      () => TENSOR,
      (graph, tensor) => graph.initializers.push(tensor),
    ),
    11: (graph, reader) => graph.inputs.push(reader.message(VALUE)),
    12: (graph, reader) => graph.outputs.push(reader.message(VALUE)),
    15: (graph, reader) => graph.initializers.push(reader.message(SPARSE)),
  },
);

const OPSET = message<[string, number]>(() => ['', 0], {
  1: (opset, reader) => (opset[0] = readDomain(reader)),
  2: (opset, reader) => (opset[1] = reader.integer()),
});

const FUNCTION = message<FunctionProto>(() => ({ ...NODE.blank(), nodes: [], opsets: new Map() }), {
  1: (local, reader) => (local.op = reader.text()),
  4: (local, reader) => local.inputs.push(reader.text()),
  5: (local, reader) => local.outputs.push(reader.text()),
  7: nodes,
  9: (local, reader) => local.opsets.set(...reader.message(OPSET)),
  10: (local, reader) => (local.domain = readDomain(reader)),
  11: (local, reader) => local.attributes.push(reader.message(ATTRIBUTE)),
  13: (local, reader) => (local.overload = reader.text()),
});

export const MODEL = message<ModelProto>(() => ({ opsets: new Map(), functions: [] }), {
  7: nested(
    () => GRAPH,
    (model, graph) => (model.graph = graph),
  ),
  8: (model, reader) => model.opsets.set(...reader.message(OPSET)),
  25: nested(
    () => FUNCTION,
    (model, local) => model.functions.push(local),
  ),
});
