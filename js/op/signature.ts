// What follows from a list of parameters, worked out once so that no call has to.
import { out, type Parameter } from './parameters.ts';

export interface Signature {
  /** In the order of the checked arguments. `out` is not among them. */
  readonly parameters: readonly Parameter[];
  readonly fallbacks: readonly unknown[];
  readonly keys: readonly string[];
  readonly takesOut: boolean;
  readonly isMethod: boolean;
  /** How many arguments may come by position, and how many must before any options. */
  readonly positions: number;
  readonly leastPositions: number;
  /** The parameters from this one on may all be left out. */
  readonly required: number;
  /** How many parameters come first that each take one argument, and make no temporary of it. */
  readonly plainCount: number;
}

/** The `positions` of an op with a rest. Unlike Infinity, it keeps that field an integer. */
export const ANY_NUMBER = 2 ** 29;

// One plain loop, as this runs for every op while the package is imported.
export function signatureOf(list: readonly Parameter[]): Signature {
  const signature = {
    parameters: [] as Parameter[],
    fallbacks: [] as unknown[],
    keys: [] as string[],
    takesOut: false,
    isMethod: list[0].place === 'receiver',
    positions: 0,
    leastPositions: 0,
    required: 0,
    plainCount: 0,
  };
  for (let i = 0; i < list.length; i++) {
    const { name, kind, place, isNamed, isOptional, fallback } = list[i];
    if (isNamed) signature.keys.push(name);
    if (list[i] === out) {
      signature.takesOut = true;
      continue;
    }
    signature.parameters.push(list[i]);
    signature.fallbacks.push(fallback);
    if (!isOptional) signature.required = i + 1;
    if (place === 'rest') signature.positions = ANY_NUMBER;
    if (place === 'rest' || place === 'key') continue;
    if (place !== 'receiver') signature.positions++;
    if (place === 'position' && !isOptional) signature.leastPositions++;
    if (signature.plainCount === i && kind !== 'indices') signature.plainCount++;
  }
  return signature;
}
