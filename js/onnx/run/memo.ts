// Shape arithmetic. A node that depends only on shapes keeps its last result, and runs again only if
// an input is another tensor than before. An equal result is kept in place of the new one, so a new
// sequence length reaches only the nodes that it changes.
import type { Tensor } from '../../core.ts';
import type { Datum, Node } from '../graph/graph.ts';
import { areSame, dispose, numbersOf } from '../values.ts';

/** Larger results are masks and the like, which would hold memory between runs. */
const MOST_KEPT = 1024;
const MOST_COMPARED = 16;

/** These read nothing of their input but its shape. */
export const isMeasure = ({ op }: Node): boolean =>
  op === 'Shape' || op === 'Size' || op === 'Sizes';

const isSmall = (datum: Datum | undefined): datum is Tensor =>
  !!datum && !Array.isArray(datum) && datum.size <= MOST_KEPT;

const areEqual = (a: Tensor, b: Tensor) =>
  a.dtype === 'int64' &&
  b.dtype === 'int64' &&
  a.size <= MOST_COMPARED &&
  areSame(a.shape, b.shape) &&
  areSame(numbersOf(a), numbersOf(b)) &&
  numbersOf(a).every(Number.isSafeInteger);

export class Memo {
  readonly #isMeasure: boolean;
  #key: readonly unknown[] | undefined;
  result: Tensor | undefined;

  constructor(node: Node) {
    this.#isMeasure = isMeasure(node);
  }

  #keyOf(inputs: readonly (Datum | undefined)[]): readonly unknown[] {
    return this.#isMeasure ? ((inputs[0] as Tensor | undefined)?.shape ?? inputs) : inputs;
  }

  holds(inputs: readonly (Datum | undefined)[]): boolean {
    return !!this.#key && areSame(this.#key, this.#keyOf(inputs));
  }

  /** Takes over a new result if it is worth keeping, and says whether it did. */
  offer(inputs: readonly (Datum | undefined)[], result: Datum | undefined): boolean {
    if (!isSmall(result)) return false;
    const isRepeat = this.result && areEqual(this.result, result);
    dispose(isRepeat ? result : this.result);
    if (!isRepeat) this.result = result.keep();
    this.#key = this.#keyOf(inputs);
    return true;
  }
}
