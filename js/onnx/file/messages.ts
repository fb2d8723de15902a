// The messages of onnx.proto that a model is made of, with the fields that matter to running it.
import { PbfReader } from 'pbf';
import { invalid } from '../refuse.ts';

export interface TensorProto {
  name: string;
  dims: number[];
  type: number;
  raw?: Uint8Array;
  /** From whichever typed field holds them. */
  elements: (number | bigint)[];
  external?: Record<string, string>;
}

export interface TypeProto {
  element?: number;
  shape?: (number | string)[];
  sequenceOf?: TypeProto;
  optionalOf?: TypeProto;
}

export interface ValueProto {
  name: string;
  type?: TypeProto;
}

export interface AttributeProto {
  name: string;
  /** AttributeProto.AttributeType. */
  kind: number;
  /** Inside a function: the caller's attribute that gives its value. */
  reference?: string;
  number?: number;
  numbers: number[];
  text?: string;
  texts: string[];
  tensor?: TensorProto;
  graph?: GraphProto;
  type?: TypeProto;
}

export interface NodeProto {
  name: string;
  op: string;
  domain: string;
  inputs: string[];
  outputs: string[];
  attributes: AttributeProto[];
}

export interface GraphProto {
  nodes: NodeProto[];
  initializers: TensorProto[];
  inputs: ValueProto[];
  outputs: ValueProto[];
}

export interface ModelProto {
  graph?: GraphProto;
  opsets: Map<string, number>;
}

/** Reads the field that the reader is at. Those with no entry are skipped. */
type Fields<T> = Readonly<Record<number, (into: T, pbf: PbfReader) => unknown>>;

function readFields<T>(pbf: PbfReader, fields: Fields<T>, into: T, end: number): T {
  if (end > pbf.length || end < pbf.pos)
    invalid('the file is truncated; download or copy it again');
  return pbf.readFields((tag) => void fields[tag]?.(into, pbf), into, end);
}

const message =
  <T>(blank: () => T, fields: Fields<T>) =>
  (pbf: PbfReader): T =>
    readFields(pbf, fields, blank(), pbf.readVarint() + pbf.pos);

/** A number would round it. */
function readInt64(pbf: PbfReader): bigint {
  const start = pbf.pos;
  const near = pbf.readVarint(true);
  if (Number.isSafeInteger(near)) return BigInt(near);
  const groups = [...pbf.buf.subarray(start, pbf.pos)];
  return BigInt.asIntN(
    64,
    groups.reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n),
  );
}

function readInt64s(into: unknown[], pbf: PbfReader, change = (value: bigint) => value): void {
  for (const end = pbf.readPackedEnd(); pbf.pos < end; ) into.push(change(readInt64(pbf)));
}

const readPair = message(() => ['', ''], {
  1: (pair, pbf) => (pair[0] = pbf.readString()),
  2: (pair, pbf) => (pair[1] = pbf.readString()),
});

const readTensor = message<TensorProto>(() => ({ name: '', dims: [], type: 0, elements: [] }), {
  1: (tensor, pbf) => pbf.readPackedVarint(tensor.dims, true),
  2: (tensor, pbf) => (tensor.type = pbf.readVarint()),
  4: (tensor, pbf) => pbf.readPackedFloat(tensor.elements as number[]),
  5: (tensor, pbf) => pbf.readPackedVarint(tensor.elements as number[], true),
  7: (tensor, pbf) => readInt64s(tensor.elements, pbf),
  8: (tensor, pbf) => (tensor.name = pbf.readString()),
  9: (tensor, pbf) => (tensor.raw = pbf.readBytes()),
  10: (tensor, pbf) => pbf.readPackedDouble(tensor.elements as number[]),
  11: (tensor, pbf) => readInt64s(tensor.elements, pbf, (value) => BigInt.asUintN(64, value)),
  13: (tensor, pbf) =>
    (tensor.external = { ...tensor.external, ...Object.fromEntries([readPair(pbf)]) }),
});

const readSize = message<{ size: number | string }>(() => ({ size: '?' }), {
  1(into, pbf) {
    const size = pbf.readVarint(true);
    into.size = size < 0 ? '?' : size;
  },
  2: (into, pbf) => (into.size = pbf.readString() || '?'),
});

const readShape = message<(number | string)[]>(() => [], {
  1: (shape, pbf) => shape.push(readSize(pbf).size),
});

const readTensorType = message<TypeProto>(() => ({}), {
  1: (type, pbf) => (type.element = pbf.readVarint()),
  2: (type, pbf) => (type.shape = readShape(pbf)),
});

const readHeldType = message<TypeProto>(() => ({}), {
  1: (type, pbf) => Object.assign(type, readType(pbf)),
});

const readType: (pbf: PbfReader) => TypeProto = message<TypeProto>(() => ({}), {
  1: (type, pbf) => Object.assign(type, readTensorType(pbf)),
  4: (type, pbf) => (type.sequenceOf = readHeldType(pbf)),
  9: (type, pbf) => (type.optionalOf = readHeldType(pbf)),
});

const readValue = message<ValueProto>(() => ({ name: '' }), {
  1: (value, pbf) => (value.name = pbf.readString()),
  2: (value, pbf) => (value.type = readType(pbf)),
});

const readAttribute = message<AttributeProto>(
  () => ({ name: '', kind: 0, numbers: [], texts: [] }),
  {
    1: (attribute, pbf) => (attribute.name = pbf.readString()),
    2: (attribute, pbf) => (attribute.number = pbf.readFloat()),
    3: (attribute, pbf) => (attribute.number = pbf.readVarint(true)),
    4: (attribute, pbf) => (attribute.text = pbf.readString()),
    5: (attribute, pbf) => (attribute.tensor = readTensor(pbf)),
    6: (attribute, pbf) => (attribute.graph = readGraph(pbf)),
    7: (attribute, pbf) => pbf.readPackedFloat(attribute.numbers),
    8: (attribute, pbf) => pbf.readPackedVarint(attribute.numbers, true),
    9: (attribute, pbf) => attribute.texts.push(pbf.readString()),
    14: (attribute, pbf) => (attribute.type = readType(pbf)),
    20: (attribute, pbf) => (attribute.kind = pbf.readVarint()),
    21: (attribute, pbf) => (attribute.reference = pbf.readString()),
  },
);

const readNode = message<NodeProto>(
  () => ({ name: '', op: '', domain: '', inputs: [], outputs: [], attributes: [] }),
  {
    1: (node, pbf) => node.inputs.push(pbf.readString()),
    2: (node, pbf) => node.outputs.push(pbf.readString()),
    3: (node, pbf) => (node.name = pbf.readString()),
    4: (node, pbf) => (node.op = pbf.readString()),
    5: (node, pbf) => node.attributes.push(readAttribute(pbf)),
    7: (node, pbf) => (node.domain = readDomain(pbf)),
  },
);

const readGraph: (pbf: PbfReader) => GraphProto = message<GraphProto>(
  () => ({ nodes: [], initializers: [], inputs: [], outputs: [] }),
  {
    1: (graph, pbf) => graph.nodes.push(readNode(pbf)),
    5: (graph, pbf) => graph.initializers.push(readTensor(pbf)),
    11: (graph, pbf) => graph.inputs.push(readValue(pbf)),
    12: (graph, pbf) => graph.outputs.push(readValue(pbf)),
  },
);

/** The default domain has two names. */
const readDomain = (pbf: PbfReader) => pbf.readString().replace(/^ai\.onnx$/, '');

const readOpset = message<[string, number]>(() => ['', 0], {
  1: (opset, pbf) => (opset[0] = readDomain(pbf)),
  2: (opset, pbf) => (opset[1] = pbf.readVarint()),
});

const MODEL: Fields<ModelProto> = {
  7: (model, pbf) => (model.graph = readGraph(pbf)),
  8: (model, pbf) => model.opsets.set(...readOpset(pbf)),
};

export const parseModel = (bytes: Uint8Array): ModelProto =>
  readFields(new PbfReader(bytes), MODEL, { opsets: new Map() }, bytes.length);
