// Dotted names for the tensors of a tree, as files have them.
import { fail, findView, limitArguments, show, type Tensor } from '../core.ts';
import { branchOf, checkDepth } from '../tree.ts';
import { entriesOf, matching, rebuilt, tensorsIn } from './leaves.ts';

type Named = ReadonlyMap<string, Tensor> | Readonly<Record<string, Tensor>>;
type Branch = Map<string, Branch | Tensor>;

function namesIn(op: string, tree: unknown): Map<string, Tensor> {
  tensorsIn(op, 'the tree', tree);
  const named = new Map<string, Tensor>();
  function visit(item: unknown, path: string[]): void {
    if (branchOf(item)) {
      for (const [key, inner] of entriesOf(item)) visit(inner, [...path, String(key)]);
    } else if (item) {
      const name = path.join('.');
      if (named.has(name))
        fail('argument', op, `two tensors would be named ${show(name)}; rename a key`);
      named.set(name, item as Tensor);
    }
  }
  visit(tree, []);
  return named;
}

/** The tensors of a tree by dotted names, such as `layers.0.weight`, for `writeSafetensors`. None is copied. */
export function flattenTree(tree: unknown): Map<string, Tensor> {
  limitArguments('flattenTree', 1, arguments);
  return namesIn('flattenTree', tree);
}

function branchesOf(op: string, named: Map<string, Tensor>): Branch {
  const root: Branch = new Map();
  for (const [name, tensor] of named) {
    const keys = name.split('.');
    checkDepth(op, keys.length - 1);
    let branch = root;
    for (const [depth, key] of keys.entries()) {
      const isLast = depth === keys.length - 1;
      const found = branch.get(key);
      if (found && (isLast || findView(found))) {
        const both = show(keys.slice(0, depth + 1).join('.'));
        fail('argument', op, `${both} names a tensor and a branch; pass the tree's form as well`);
      }
      const item = found ?? (isLast ? tensor : new Map());
      branch.set(key, item);
      branch = item as Branch;
    }
  }
  return root;
}

function plain(item: Branch | Tensor): unknown {
  if (!(item instanceof Map)) return item;
  const counted = Array.from({ length: item.size }, (_, i) => item.get(`${i}`));
  if (item.size && counted.every((inner) => inner !== undefined)) return counted.map(plain);
  return Object.fromEntries(Array.from(item, ([key, inner]) => [key, plain(inner)]));
}

/**
 * Undoes `flattenTree`. With `like`, the result has that tree's form, and the names and shapes must be its own.
 * Without it, every dot starts a branch: an array if its keys count from 0, and else a plain object.
 */
export function unflattenTree<Tree = unknown>(tensors: Named, like?: Tree): Tree {
  const op = 'unflattenTree';
  limitArguments(op, 2, arguments);
  const branch = branchOf(tensors);
  if (!branch || branch === 'array')
    fail('argument', op, `expected tensors by name, in a Map or an object, not ${show(tensors)}`);
  const named = new Map(entriesOf(tensors).map(([name, item]) => [String(name), item as Tensor]));
  for (const [name, item] of named)
    if (!findView(item)) fail('argument', op, `${show(name)} must be a tensor, not ${show(item)}`);
  if (like !== undefined)
    return rebuilt(op, like, matching(op, 'tensors', namesIn(op, like), named));
  const isBare = named.size === 1 && named.has('');
  return (isBare ? named.get('') : plain(branchesOf(op, named))) as Tree;
}
