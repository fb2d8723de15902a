// What decides whether a trace fits a call: everything about the arguments but the tensors' values.
import { checkAlive, fail, findView, show, WIDTHS } from '../core.ts';
import type { Storage } from '../engine/storage.ts';
import type { Layout, View } from '../engine/view.ts';
import { branchOf, checkDepth } from '../tree.ts';

export interface Signature {
  /** Compared one by one. */
  readonly tokens: unknown[];
  /** The tensors, in order, and their views. */
  readonly tensors: unknown[];
  readonly views: View[];
}

// No argument can be one of these.
const MARKS = { array: {}, object: {}, map: {}, tensor: {}, shared: {}, end: {} };
// Up to this many tensors, a search beats a Map.
const FEW = 16;

function visit(signature: Signature, value: unknown, depth: number): void {
  const { tokens } = signature;
  const branch = branchOf(value);
  if (branch) {
    checkDepth('compile', depth);
    tokens.push(MARKS[branch]);
    if (branch === 'array') {
      for (const item of value as unknown[]) visit(signature, item, depth + 1);
    } else {
      for (const [key, item] of branch === 'map'
        ? (value as Map<unknown, unknown>)
        : Object.entries(value as object)) {
        tokens.push(key);
        visit(signature, item, depth + 1);
      }
    }
    tokens.push(MARKS.end);
    return;
  }
  const view = findView(value);
  if (view) {
    checkAlive('compile', view);
    const { dtype, shape, strides } = view.layout;
    tokens.push(MARKS.tensor, dtype, shape.length);
    for (let axis = 0; axis < shape.length; axis++) tokens.push(shape[axis], strides[axis]);
    signature.tensors.push(value);
    signature.views.push(view);
    return;
  }
  if (ArrayBuffer.isView(value))
    fail('argument', 'compile', `cannot take ${show(value)}; pass Tensor.from(array) instead`);
  if (value === Object(value)) visitInstance(tokens, value);
  else tokens.push(value);
}

/** A function or an instance of a class is itself the key, with all that its properties lead to. */
function visitInstance(tokens: unknown[], root: unknown): void {
  const reached = new Set([root]);
  tokens.push(root);
  for (const object of reached) {
    if (findView(object) || ArrayBuffer.isView(object)) continue;
    const isMap = branchOf(object) === 'map';
    for (const [key, item] of isMap
      ? (object as Map<unknown, unknown>)
      : Object.entries(object as object)) {
      tokens.push(key, item);
      if (item === Object(item)) reached.add(item);
    }
    tokens.push(MARKS.end);
  }
}

// In bytes, as a complex tensor and its parts count elements differently.
const startOf = ({ offset, dtype }: Layout) => offset * WIDTHS[dtype];

/** `receiver` is the call's `this`, which counts only by its identity. */
export function signatureOf(receiver: unknown, args: readonly unknown[]): Signature {
  const signature: Signature = { tokens: [receiver], tensors: [], views: [] };
  for (let i = 0; i < args.length; i++) visit(signature, args[i], 0);
  const { tokens, tensors, views } = signature;
  const firsts = views.length > FEW ? new Map<Storage, number>() : undefined;
  for (let i = 0; i < views.length; i++) {
    const { storage, layout } = views[i];
    let first = firsts ? (firsts.get(storage) ?? i) : 0;
    while (views[first].storage !== storage) first++;
    if (first === i) {
      firsts?.set(storage, i);
      continue;
    }
    const distance = startOf(layout) - startOf(views[first].layout);
    // The function can tell one tensor given twice from two views of it.
    tokens.push(MARKS.shared, i, first, distance, tensors.indexOf(tensors[i], first));
  }
  return signature;
}

export function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** What trees hold, each leaf as itself, for telling whether they have been changed. */
export function contentsOf(trees: readonly unknown[]): unknown[] {
  const tokens: unknown[] = [];
  for (const tree of trees) if (tree === Object(tree)) visitInstance(tokens, tree);
  return tokens;
}
