// Weights that are in files of their own.
import { pathBeside } from '#files';
import { fail, show } from '../../core.ts';
import type { Reading } from '../../io/reading.ts';
import { invalid, refuse } from '../refuse.ts';
import type { Input } from './input.ts';
import type {
  AttributeProto,
  ConstantProto,
  GraphProto,
  ModelProto,
  NodeProto,
  TensorProto,
} from './protos.ts';
import { byteCountOf, readElements } from './tensors.ts';

const inAttributes = ({ attributes }: NodeProto): ConstantProto[] =>
  attributes.flatMap(
    ({ tensor, graph }: AttributeProto) => tensor ?? (graph ? inGraph(graph) : []),
  );

const inGraph = ({ initializers, nodes }: GraphProto): ConstantProto[] =>
  initializers.concat(nodes.flatMap(inAttributes));

/** The one spelling of a file's name, or undefined if it is not that of a file in the folder. */
export function plainName(name: string): string | undefined {
  if (/^[/\\]|^[a-z]+:|\0/i.test(name)) return undefined;
  const segments: string[] = [];
  for (const segment of name.split(/[/\\]/)) {
    if (segment !== '..' && segment !== '.' && segment) segments.push(segment);
    else if (segment === '..' && !segments.pop()) return undefined;
  }
  return segments.join('/') || undefined;
}

/** The tensors that are in other files, by the plain names of those. */
export function externalTensors({ graph, functions }: ModelProto): Map<string, TensorProto[]> {
  const files = new Map<string, TensorProto[]>();
  const tensors = functions
    .flatMap((local) => [local, ...local.nodes].flatMap(inAttributes))
    .concat(graph ? inGraph(graph) : [])
    .flatMap((proto) => ('values' in proto ? [proto.values, proto.indices] : proto));
  for (const tensor of tensors) {
    if (!tensor.isExternal) continue;
    const { location = '' } = tensor;
    const name =
      plainName(location) ??
      invalid(`the external data ${show(location)} is not a file in the model's folder`);
    if (!files.get(name)?.push(tensor)) files.set(name, [tensor]);
  }
  return files;
}

function stretchOf(tensor: TensorProto) {
  const { name, offset = '0', length } = tensor;
  for (const number of [offset, length ?? '0'])
    if (!/^\d{1,15}$/.test(number))
      invalid(`the tensor '${name}' has ${show(number)} as an offset or a length`);
  return { tensor, offset: +offset, length: length ? +length : byteCountOf(tensor) };
}

/** Gives each of a file's tensors its bytes, in one pass. */
export function* readExternal(input: Input, tensors: readonly TensorProto[]): Reading<void> {
  const stretches = tensors.map(stretchOf).sort((a, b) => a.offset - b.offset);
  let last: (typeof stretches)[number] | undefined;
  for (const stretch of stretches.filter(({ length }) => length)) {
    const { tensor, offset, length } = stretch;
    if (offset >= input.position) {
      yield* input.pass(offset - input.position);
      tensor.parts = [yield* readElements(input, tensor, length)];
    } else if (
      offset === last?.offset &&
      length === last.length &&
      tensor.type === last.tensor.type
    ) {
      tensor.parts = last.tensor.parts;
    } else {
      refuse(`an overlap of the tensors '${last?.tensor.name}' and '${tensor.name}'`);
    }
    last = stretch;
  }
}

/** Where the file of a plain name is, beside the model's own. Undefined if that has no folder. */
export async function placeBeside(
  op: string,
  source: unknown,
  name: string,
): Promise<string | undefined> {
  const isPlace = typeof source === 'string' || 'href' in (source as object);
  const place = isPlace ? String(source) : (source as Partial<Response>).url;
  if (!place || /^(blob|data):/i.test(place)) return undefined;
  const path = await pathBeside(place, name).catch((cause: Error) => {
    const detail = `cannot read the external data ${show(name)}: ${cause.message}`;
    // The system's errors have a code, and the rest are faults of the model's folder.
    return fail('code' in cause ? 'argument' : 'format', op, detail, cause);
  });
  const folder = place
    .replace(/[?#].*/s, '')
    .replace(/^(\w+:\/\/[^/]*)$/, '$1/')
    .replace(/[^/]*$/, '');
  return path ?? folder + name.split('/').map(encodeURIComponent).join('/');
}
