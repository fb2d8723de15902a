// Writes the messages of onnx.proto, including those that ONNX's own tools refuse to.
import { PbfWriter } from 'pbf';

export const [FLOAT, INT8, INT64, BOOL, FLOAT16, DOUBLE, UINT64, INT4] = [
  1, 3, 7, 9, 10, 11, 13, 22,
];

/** By field number: an integer, a string, bytes such as another message, or a list of them. */
export function message(fields) {
  const pbf = new PbfWriter();
  for (const [number, values] of Object.entries(fields))
    for (const value of [values ?? []].flat()) {
      if (typeof value === 'number') pbf.writeVarintField(+number, value);
      else pbf.writeBytesField(+number, Buffer.from(value));
    }
  return pbf.finish();
}

export const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
export const floats = (values) => bytesOf(Float32Array.from(values));

export const tensor = (name, dims, type, raw, more) =>
  message({ 1: dims, 2: type, 8: name, 9: raw, ...more });

/** `place` has a location, and perhaps an offset and a length. */
export function external(name, dims, place) {
  const pairs = Object.entries(place).map(([key, value]) => message({ 1: key, 2: `${value}` }));
  return tensor(name, dims, FLOAT, undefined, { 13: pairs, 14: 1 });
}

export const attribute = (name, fields) => message({ 1: name, ...fields });
export const subgraph = (name, body) => attribute(name, { 6: body, 20: 5 });

/** From `y = Add(a, b)` or `y = domain.Name(a)`. */
export function node(text, ...attributes) {
  const [, outputs, domain, op, inputs] = text.match(/(.*) = (?:(.*)\.)?(\w*)\((.*)\)/);
  const names = (list) => (list ? list.split(', ') : []);
  return message({ 1: names(inputs), 2: names(outputs), 4: op, 5: attributes, 7: domain });
}

const nodesOf = (nodes) => nodes.map((each) => (typeof each === 'string' ? node(each) : each));
const valuesOf = (names) => names.map((name) => message({ 1: name }));

export const graph = ({ nodes = [], weights, sparse, inputs = [], outputs = ['y'] }) =>
  message({
    1: nodesOf(nodes),
    5: weights,
    11: valuesOf(inputs),
    12: valuesOf(outputs),
    15: sparse,
  });

/** A function `local.NAME` from `x` to `y`. */
export const local = (name, nodes) =>
  message({ 1: name, 4: 'x', 5: 'y', 7: nodesOf(nodes), 10: 'local' });

export const model = ({ opset = 21, functions, ...parts }) =>
  message({ 1: 10, 7: graph(parts), 8: message({ 2: opset }), 25: functions });

/** A model whose output is its one weight, `y`. */
export const modelOf = (weight) => model({ weights: [weight] });
