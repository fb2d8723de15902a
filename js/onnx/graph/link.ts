// From a file's messages, in which nodes name their values, to a graph.
import { pin, Tensor, viewOf } from '../../core.ts';
import { dtypeOf, hasDtype, nameOfType } from '../dtypes.ts';
import type {
  AttributeProto,
  GraphProto,
  ModelProto,
  NodeProto,
  TensorProto,
  TypeProto,
} from '../file/messages.ts';
import { tensorOf } from '../file/tensors.ts';
import { OPERATORS, OPSETS } from '../operators/index.ts';
import { invalid } from '../refuse.ts';
import { int64s } from '../values.ts';
import { type Attributes, type Kind, NAMES } from './attributes.ts';
import type { Graph, Node, Value, ValueType } from './graph.ts';

/** By AttributeProto.AttributeType. */
const KINDS: Readonly<Record<number, Kind>> = {
  1: 'number',
  2: 'number',
  3: 'text',
  4: 'tensor',
  5: 'graph',
  6: 'numbers',
  7: 'numbers',
  8: 'texts',
  13: 'type',
};

const DTYPE_ATTRIBUTES = ['to', 'dtype', 'output_dtype', 'output_datatype'];

class Names extends Map<string, Value> {
  constructor(readonly outer?: Names) {
    super();
  }

  find(name: string): Value {
    return (
      this.get(name) ??
      this.outer?.find(name) ??
      invalid(`nothing gives '${name}' before it is used`)
    );
  }

  define(value: Value): Value {
    if (this.has(value.name)) invalid(`'${value.name}' is given twice`);
    this.set(value.name, value);
    return value;
  }
}

function constantOf({ value, value_float, value_floats, value_int, value_ints }: Attributes) {
  const [floats, integers] = [value_float ?? value_floats, value_int ?? value_ints];
  if (floats !== undefined) return Tensor.from(floats);
  return integers === undefined ? (value as Tensor | undefined) : int64s(integers);
}

class Linker {
  /** All that the model needs and this engine does not have. */
  readonly lacks = new Set<string>();

  constructor(readonly model: ModelProto) {}

  #has(dtype: number): boolean {
    if (!hasDtype(dtype)) this.lacks.add(nameOfType(dtype));
    return hasDtype(dtype);
  }

  #type({ element, shape, sequenceOf, optionalOf }: TypeProto = {}): ValueType {
    if (optionalOf) return { ...this.#type(optionalOf), isOptional: true };
    if (sequenceOf) return { ...this.#type(sequenceOf), isSequence: true };
    const dtype = element && this.#has(element) ? dtypeOf(element) : undefined;
    return { dtype, shape: shape && Object.freeze(shape) };
  }

  #tensor(proto: TensorProto | undefined): Tensor | undefined {
    const tensor = proto && this.#has(proto.type) ? tensorOf(proto) : undefined;
    // Or the later weights would push the earlier ones out of the heap.
    if (tensor) pin(viewOf('', tensor));
    return tensor;
  }

  #attribute(op: string, proto: AttributeProto, names: Names): unknown {
    const { name, number = 0, text = '', graph } = proto;
    const kind = KINDS[proto.kind];
    if (!(NAMES[kind] as readonly string[] | undefined)?.includes(name)) {
      if (op in OPERATORS || op === 'Constant') this.lacks.add(`the attribute ${name} of ${op}`);
      return undefined;
    }
    if (number && DTYPE_ATTRIBUTES.includes(name)) this.#has(number);
    if (kind === 'tensor') return this.#tensor(proto.tensor);
    if (kind === 'graph') return graph && this.graph(graph, names);
    return kind === 'type' ? this.#type(proto.type) : { ...proto, number, text }[kind];
  }

  #node(proto: NodeProto, names: Names): Node[] {
    const { name, domain } = proto;
    const op = domain ? `${domain}.${proto.op}` : proto.op;
    const attributes: Attributes = Object.fromEntries(
      proto.attributes.map((each) => [each.name, this.#attribute(op, each, names)]),
    );
    if (op === 'Constant') {
      names.define({ name: proto.outputs[0], constant: constantOf(attributes) });
      return [];
    }
    if (!(op in OPERATORS)) this.lacks.add(op);
    const opset = this.model.opsets.get(domain) ?? 1;
    if (!domain && (opset < OPSETS.oldest || opset > OPSETS.newest))
      this.lacks.add(`opset ${opset} (${OPSETS.oldest} to ${OPSETS.newest} are known)`);
    const inputs = proto.inputs.map((input) => (input ? names.find(input) : undefined));
    const node: Node = {
      name,
      op,
      opset,
      operator: OPERATORS[op],
      attributes,
      inputs,
      outputs: [],
    };
    for (const output of proto.outputs)
      node.outputs.push(output ? names.define({ name: output, producer: node }) : undefined);
    return [node];
  }

  graph(proto: GraphProto, outer?: Names): Graph {
    const names = new Names(outer);
    for (const each of proto.initializers)
      names.define({ name: each.name, constant: this.#tensor(each) });
    // Old files list their weights among the inputs.
    const inputs = proto.inputs
      .filter(({ name }) => !names.has(name))
      .map(({ name, type }) => names.define({ name, type: this.#type(type) }));
    const nodes = proto.nodes.flatMap((node) => this.#node(node, names));
    const outputs = proto.outputs.map(({ name, type }) => {
      const value = names.find(name);
      value.type ??= this.#type(type);
      return value;
    });
    return { inputs, nodes, outputs };
  }
}

export function link(model: ModelProto): Graph {
  const linker = new Linker(model);
  const graph = linker.graph(model.graph ?? invalid('this is no ONNX model: it has no graph'));
  if (linker.lacks.size)
    invalid(`the model needs what is not supported: ${[...linker.lacks].sort().join(', ')}`);
  return graph;
}
