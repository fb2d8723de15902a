// What is kept of a file's messages.
import type { Tensor } from '../../core.ts';

export interface TensorProto {
  name: string;
  dims: number[];
  type: number;
  /** The elements' bytes. Many of them are in the heap already, as a tensor of one axis. */
  parts: (Uint8Array | Tensor)[];
  /** Or a varint for each element. */
  varints?: Uint8Array[];
  /** Or they are in another file, which the next three tell of. */
  isExternal?: boolean;
  location?: string;
  offset?: string;
  length?: string;
}

export interface SparseProto {
  values: TensorProto;
  indices: TensorProto;
  dims: number[];
}

export type ConstantProto = TensorProto | SparseProto;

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
  /** AttributeProto.AttributeType, or 0 in an old file. */
  kind: number;
  /** Inside a function: the caller's attribute that gives its value. */
  reference?: string;
  number?: number | bigint;
  numbers: (number | bigint)[];
  text?: string;
  texts: string[];
  tensor?: ConstantProto;
  graph?: GraphProto;
  type?: TypeProto;
}

export interface NodeProto {
  name: string;
  op: string;
  domain: string;
  overload: string;
  inputs: string[];
  outputs: string[];
  attributes: AttributeProto[];
}

/** An operator that the model defines. Its `attributes` are the defaults. */
export interface FunctionProto extends NodeProto {
  nodes: NodeProto[];
  opsets: Map<string, number>;
}

export interface GraphProto {
  nodes: NodeProto[];
  initializers: ConstantProto[];
  inputs: ValueProto[];
  outputs: ValueProto[];
}

export interface ModelProto {
  graph?: GraphProto;
  opsets: Map<string, number>;
  functions: FunctionProto[];
}

/** The part of a constant that has its name and its type. */
export const valuesOf = (proto: ConstantProto): TensorProto =>
  'values' in proto ? proto.values : proto;
