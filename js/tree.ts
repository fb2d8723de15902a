// Trees: tensors in arrays, plain objects and Maps, to any depth.
import { fail } from './core.ts';

// Far past any real nesting, so that a cycle ends with an error.
const MAX_DEPTH = 64;

/** By tag and prototype, so that another realm's count too. */
export function branchOf(value: unknown): 'array' | 'object' | 'map' | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return 'array';
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || !prototype || !Object.getPrototypeOf(prototype))
    return 'object';
  return (value as Map<unknown, unknown>)[Symbol.toStringTag] === 'Map' ? 'map' : undefined;
}

export function checkDepth(op: string, depth: number): void {
  if (depth > MAX_DEPTH)
    fail('argument', op, `the arrays and objects nest past ${MAX_DEPTH} levels; is there a cycle?`);
}

/** A tree of the same form, with `change(leaf)` for everything that is no branch. */
export function mapTree(
  op: string,
  tree: unknown,
  change: (leaf: unknown) => unknown,
  depth = 0,
): unknown {
  const branch = branchOf(tree);
  if (!branch) return change(tree);
  checkDepth(op, depth);
  const inner = (item: unknown) => mapTree(op, item, change, depth + 1);
  if (branch === 'array') return (tree as unknown[]).map(inner);
  if (branch === 'map')
    return new Map(Array.from(tree as Map<unknown, unknown>, ([key, item]) => [key, inner(item)]));
  // Spreading, unlike assigning to an empty object, makes `__proto__` an ordinary key.
  const copy: Record<string, unknown> = { ...(tree as object) };
  for (const key of Object.keys(copy)) copy[key] = inner(copy[key]);
  return copy;
}
