// What names mean in one graph, or in one call of a function.
import type { AttributeProto, FunctionProto, NodeProto } from '../file/protos.ts';
import { OPERATORS } from '../operators/index.ts';
import { invalid } from '../refuse.ts';
import type { Node, Value } from './graph.ts';

/** An attribute, and the scope whose names a graph in it uses. */
export interface Bound {
  readonly proto: AttributeProto;
  readonly scope: Scope;
}

/** The model itself, or a call of one of its functions. */
interface Call {
  readonly opsets: ReadonlyMap<string, number>;
  readonly local?: FunctionProto;
  readonly caller?: Call;
  readonly attributes?: ReadonlyMap<string, Bound>;
  /** Goes before the names of its nodes. */
  readonly prefix?: string;
}

/** Of graphs and calls, one inside another. */
const MOST_DEPTH = 100;

export class Scope {
  /** A function's input that the caller leaves out is undefined. */
  readonly #values = new Map<string, Value | undefined>();
  readonly #call: Call;
  readonly #outer: Scope | undefined;
  readonly #depth: number;

  constructor(call: Call, depth = 0, outer?: Scope) {
    if (depth > MOST_DEPTH)
      invalid(`graphs and functions nest more than ${MOST_DEPTH} levels deep`);
    this.#call = call;
    this.#depth = depth;
    this.#outer = outer;
  }

  /** For a graph among the attributes of a node here. */
  inner(): Scope {
    return new Scope(this.#call, this.#depth + 1, this);
  }

  /** For the body of a function that a node here calls. */
  call(node: NodeProto, local: FunctionProto): Scope {
    const caller = this.#call;
    for (let open: Call | undefined = caller; open; open = open.caller)
      if (open.local === local) invalid(`the function ${local.op} calls itself`);
    if (node.inputs.length > local.inputs.length || node.outputs.length > local.outputs.length)
      invalid(`a call of ${local.op} has more inputs or outputs than the function`);
    const attributes = new Map<string, Bound>();
    const prefix = `${caller.prefix ?? ''}${node.name || local.op}/`;
    const scope = new Scope(
      { opsets: local.opsets, local, caller, attributes, prefix },
      this.#depth + 1,
    );
    for (const proto of local.attributes) attributes.set(proto.name, { proto, scope });
    for (const bound of this.bind(node.attributes)) attributes.set(bound.proto.name, bound);
    for (const [i, name] of local.inputs.entries())
      scope.#values.set(name, this.find(node.inputs[i]));
    return scope;
  }

  /** Follows references to the caller's attributes, and drops those to one that it does not give. */
  bind(protos: readonly AttributeProto[]): Bound[] {
    const all: Bound[] = [];
    for (const proto of protos) {
      const given = proto.reference && this.#call.attributes?.get(proto.reference);
      if (given) all.push({ proto: { ...given.proto, name: proto.name }, scope: given.scope });
      else if (!proto.reference) all.push({ proto, scope: this });
    }
    return all;
  }

  opsetOf(domain: string): number | undefined {
    let call: Call | undefined = this.#call;
    while (call && !call.opsets.has(domain)) call = call.caller;
    return call?.opsets.get(domain);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  /** Undefined for an input that is left out. */
  find(name: string | undefined): Value | undefined {
    if (!name || this.has(name)) return name ? this.#values.get(name) : undefined;
    return this.#outer ? this.#outer.find(name) : invalid(`nothing gives '${name}'`);
  }

  require(name: string): Value {
    return this.find(name) ?? invalid(`nothing gives the output '${name}'`);
  }

  define(value: Value): Value {
    if (this.has(value.name)) invalid(`'${value.name}' is given twice`);
    this.#values.set(value.name, value);
    return value;
  }

  /** Makes a node, and defines its outputs. */
  node(
    { name, op, opset, attributes, inputs }: Omit<Node, 'operator' | 'outputs'>,
    outputs: readonly string[],
  ): Node {
    const node: Node = {
      name: name && (this.#call.prefix ?? '') + name,
      op,
      opset,
      operator: OPERATORS[op],
      attributes,
      inputs,
      outputs: outputs.map(() => undefined),
    };
    for (const [i, output] of outputs.entries())
      if (output) node.outputs[i] = this.define({ name: output, producer: node });
    return node;
  }
}
