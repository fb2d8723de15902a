// From a file's messages, in which nodes name their values, to a graph. Functions are inlined.
import type { Tensor } from '../../core.ts';
import { dtypeOf, hasDtype, nameOfType } from '../dtypes.ts';
import {
  type AttributeProto,
  type ConstantProto,
  type FunctionProto,
  type GraphProto,
  type ModelProto,
  type NodeProto,
  type TypeProto,
  valuesOf,
} from '../file/protos.ts';
import { OPERATORS, OPSETS } from '../operators/index.ts';
import { invalid } from '../refuse.ts';
import { type Attributes, type Kind, NAMES } from './attributes.ts';
import { Constants, literalOf } from './constants.ts';
import { type Graph, type Node, neededFor, type ValueType } from './graph.ts';
import { inOrder } from './order.ts';
import { type Bound, Scope } from './scope.ts';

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

/** The nodes, edges and attributes that inlining may add, as nested calls grow exponentially. */
const MOST_INLINED = 2 ** 19;

/** Undefined if no operator reads such an attribute. In an old file, only its value shows its kind. */
function kindOf(proto: AttributeProto): Kind | undefined {
  const kinds = proto.kind ? [KINDS[proto.kind]] : Object.values(KINDS);
  return kinds.find(
    (kind) =>
      (NAMES[kind] as readonly string[] | undefined)?.includes(proto.name) &&
      (proto.kind || proto[kind] !== undefined),
  );
}

const keyOf = ({ domain, op, overload }: NodeProto) => `${domain}\0${op}\0${overload}`;

const weightOf = ({ inputs, outputs, attributes }: NodeProto) =>
  1 + inputs.length + outputs.length + attributes.length;

class Linker {
  /** All that the model needs and this engine does not have. */
  readonly lacks = new Set<string>();
  readonly #constants = new Constants();
  readonly #functions: Map<string, FunctionProto>;
  #openCalls = 0;
  #inlined = 0;

  constructor(functions: FunctionProto[]) {
    this.#functions = new Map(functions.map((local) => [keyOf(local), local]));
  }

  #spend(count: number): void {
    if (this.#openCalls) this.#inlined += count;
    if (this.#inlined > MOST_INLINED) invalid("the model's functions expand to too large a graph");
  }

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

  #tensor(proto: ConstantProto | undefined): Tensor | undefined {
    return proto && this.#has(valuesOf(proto).type) ? this.#constants.of(proto) : undefined;
  }

  #constant(proto: AttributeProto): Tensor | undefined {
    if (proto.tensor) return this.#tensor(proto.tensor);
    const literal = literalOf(proto);
    if (!literal) this.lacks.add(`the attribute ${proto.name} of Constant`);
    return literal;
  }

  #attribute(op: string, { proto, scope }: Bound): unknown {
    const { name, text = '', graph } = proto;
    const number = Number(proto.number ?? 0);
    const kind = kindOf(proto);
    if (!kind) {
      if (op in OPERATORS) this.lacks.add(`the attribute ${name} of ${op}`);
      return undefined;
    }
    if (number && DTYPE_ATTRIBUTES.includes(name)) this.#has(number);
    if (kind === 'tensor') return this.#tensor(proto.tensor);
    if (kind === 'graph') return graph && this.graph(graph, scope.inner());
    if (kind === 'type') return this.#type(proto.type);
    if (kind === 'numbers') return proto.numbers.map(Number);
    return kind === 'number' ? number : kind === 'text' ? text : proto[kind];
  }

  #opset({ domain, op }: NodeProto, scope: Scope): number {
    const opset = scope.opsetOf(domain);
    if (domain) return opset ?? 1;
    if (opset === undefined)
      invalid(`the model names no opset for ${op}; the file may be truncated`);
    if (opset < OPSETS.oldest || opset > OPSETS.newest)
      this.lacks.add(`opset ${opset} (${OPSETS.oldest} to ${OPSETS.newest} are known)`);
    return opset;
  }

  #inline(call: NodeProto, local: FunctionProto, scope: Scope, nodes: Node[]): void {
    const inner = scope.call(call, local);
    this.#openCalls++;
    this.#spend(weightOf(local));
    this.#nodes(local.nodes, inner, nodes);
    this.#openCalls--;
    // Each result takes the caller's name for it through an Identity, which folding drops.
    for (const [i, name] of call.outputs.entries())
      if (name)
        nodes.push(
          scope.node(
            {
              name: '',
              op: 'Identity',
              opset: OPSETS.newest,
              attributes: {},
              inputs: [inner.require(local.outputs[i])],
            },
            [name],
          ),
        );
  }

  #node(proto: NodeProto, scope: Scope, nodes: Node[]): void {
    this.#spend(weightOf(proto));
    const op = proto.domain ? `${proto.domain}.${proto.op}` : proto.op;
    const local = op in OPERATORS ? undefined : this.#functions.get(keyOf(proto));
    if (local) {
      this.#inline(proto, local, scope, nodes);
      return;
    }
    const bound = scope.bind(proto.attributes);
    for (const each of bound) this.#spend(each.proto.numbers.length);
    if (op === 'Constant') {
      const [name] = proto.outputs;
      scope.define({
        name,
        constant: this.#constant(bound[0]?.proto ?? invalid(`the Constant '${name}' has no value`)),
      });
      return;
    }
    const attributes: Attributes = Object.fromEntries(
      bound.map((each) => [each.proto.name, this.#attribute(op, each)]),
    );
    if (!(op in OPERATORS)) this.lacks.add(op || 'a node with no operator');
    const inputs = proto.inputs.map((input) => scope.find(input));
    const opset = this.#opset(proto, scope);
    nodes.push(scope.node({ name: proto.name, op, opset, attributes, inputs }, proto.outputs));
  }

  #nodes(protos: NodeProto[], scope: Scope, nodes: Node[] = []): Node[] {
    for (const proto of inOrder(protos)) this.#node(proto, scope, nodes);
    return nodes;
  }

  graph(proto: GraphProto, scope: Scope): Graph {
    this.#spend(1 + proto.initializers.length + proto.inputs.length + proto.outputs.length);
    for (const each of proto.initializers)
      scope.define({ name: valuesOf(each).name, constant: this.#tensor(each) });
    // Old files list their weights among the inputs.
    const inputs = proto.inputs
      .filter(({ name }) => !scope.has(name))
      .map(({ name, type }) => scope.define({ name, type: this.#type(type) }));
    const nodes = this.#nodes(proto.nodes, scope);
    const outputs = proto.outputs.map(({ name, type }) => {
      const value = scope.require(name);
      value.type ??= this.#type(type);
      return value;
    });
    return { inputs, nodes: neededFor(nodes, outputs), outputs };
  }
}

export function link({ graph: proto, opsets, functions }: ModelProto): Graph {
  if (!proto?.outputs.length)
    invalid('the file is truncated, or is no ONNX model: it has no graph with outputs');
  const linker = new Linker(functions);
  const graph = linker.graph(proto, new Scope({ opsets }));
  if (linker.lacks.size)
    invalid(`the model needs what is not supported: ${[...linker.lacks].sort().join(', ')}`);
  return graph;
}
