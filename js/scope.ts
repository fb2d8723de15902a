import { limitArguments, refuseAsync, synchronous } from './arguments.ts';
import { countScope } from './engine/residency.ts';
import { refuseWhileLent } from './engine/runtime.ts';
import { release, type View } from './engine/view.ts';
import { findView } from './handle.ts';

/** What the innermost running scope has made. */
let made: View[] | undefined;

/** @internal */
export function track(view: View): void {
  made?.push(view);
}

// Reads no accessor: a getter could make tensors, throw, or expose storage.
function viewsIn(root: unknown): Set<View> {
  const views = new Set<View>();
  const reached = new Set<unknown>([root]);
  const reach = (value: unknown) => typeof value === 'object' && reached.add(value);
  for (const value of reached) {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
    const view = findView(value);
    const tag = view ? undefined : (value as Map<unknown, unknown>)[Symbol.toStringTag];
    if (view) {
      views.add(view);
    } else if (Array.isArray(value)) {
      value.forEach(reach);
    } else if (tag === 'Map' || tag === 'Set') {
      for (const entry of (value as Map<unknown, unknown>).entries()) entry.forEach(reach);
    } else {
      for (const key of Reflect.ownKeys(value)) {
        reach(Object.getOwnPropertyDescriptor(value, key)?.value);
      }
    }
  }
  return views;
}

/**
 * Runs `fn` and disposes the tensors that it made, except those that it returns (also inside
 * arrays, maps, sets and objects), which pass to the enclosing scope, and those marked `keep()`.
 * It cannot see a tensor in a `#private` field or a closure, so `keep()` those.
 */
export function scope<T>(fn: () => T): T {
  limitArguments('scope', 1, arguments);
  synchronous('scope', fn);
  refuseWhileLent('scope');
  const outer = made;
  const own: View[] = [];
  let returned: Set<View> | undefined;
  made = own;
  countScope(1);
  try {
    const result = fn();
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function')
      refuseAsync('scope');
    if (result !== undefined && own.some((view) => !view.isKept && !view.isDisposed))
      returned = viewsIn(result);
    return result;
  } finally {
    made = outer;
    countScope(-1);
    for (const view of own) {
      if (returned?.has(view)) track(view);
      else if (!view.isKept) release(view);
    }
  }
}
