// Chooses which two terms of a contraction to multiply next.
import { among, distinct, type Sizes, select, sizeOf, union, without } from './labels.ts';

/** Two terms by number. The operands come first, and each product takes the next number. */
export type Pair = [number, number];

// The full search takes 3 ** n steps, and each greedy choice the square of the terms that it looks at.
const MOST_SEARCHED = 8;
const MOST_COMPARED = 64;

/** The order with the fewest multiplications and stores, from the best order of each subset. */
function bestOrder(terms: string[], output: string, sizes: Sizes): Pair[] {
  const all = 2 ** terms.length - 1;
  const labelsIn = (set: number) => terms.filter((_, i) => set & (1 << i)).join('');
  const best = [{ labels: '', cost: 0, part: 0 }];
  for (let set = 1; set <= all; set++) {
    const labels = among(distinct(labelsIn(set)), output + labelsIn(all - set));
    const choice = { labels, cost: 0, part: 0 };
    for (let part = (set - 1) & set; part > set - part; part = (part - 1) & set) {
      const [a, b] = [best[part], best[set - part]];
      const cost =
        a.cost + b.cost + sizeOf(union(a.labels, b.labels), sizes) + sizeOf(labels, sizes);
      if (!choice.part || cost < choice.cost) Object.assign(choice, { cost, part });
    }
    best.push(choice);
  }
  const pairs: Pair[] = [];
  const numberOf = (set: number): number => {
    const { part } = best[set];
    if (!part) return 31 - Math.clz32(set);
    return terms.length + pairs.push([numberOf(set - part), numberOf(part)]) - 1;
  };
  numberOf(all);
  return pairs;
}

/** Counts the terms that hold each label, to tell which labels a product has to keep. */
export function labelKeeper(terms: string[], output: string) {
  const holders = new Map<string, number>();
  const count = (labels: string, change: number) => {
    for (const label of labels) holders.set(label, (holders.get(label) ?? 0) + change);
  };
  count(terms.join('') + output, 1);
  const kept = (a: string, b: string) =>
    select(
      union(a, b),
      (label) => (holders.get(label) as number) > +a.includes(label) + +b.includes(label),
    );
  const multiply = (a: string, b: string) => {
    const labels = kept(a, b);
    count(a + b, -1);
    count(labels, 1);
    return labels;
  };
  return { kept, multiply };
}

/** Each time, the pair whose product frees the most memory. Outer products wait until last. */
function greedyOrder(operands: string[], output: string, sizes: Sizes): Pair[] {
  const terms = [...operands];
  const { kept, multiply } = labelKeeper(terms, output);
  const choose = (numbers: number[]): Pair => {
    let best = { pair: [numbers[0], numbers[1]] as Pair, isOuter: true, growth: Infinity };
    for (const [at, second] of numbers.entries()) {
      for (const first of numbers.slice(0, at)) {
        const [a, b] = [terms[first], terms[second]];
        // A term that brings no new label cannot make the other grow.
        if (!without(a, b) || !without(b, a)) return [first, second];
        const isOuter = !among(a, b);
        if (isOuter && !best.isOuter) continue;
        const growth = sizeOf(kept(a, b), sizes) - sizeOf(a, sizes) - sizeOf(b, sizes);
        if (isOuter !== best.isOuter || growth < best.growth)
          best = { pair: [first, second], isOuter, growth };
      }
    }
    return best.pair;
  };
  const waiting = [...terms.keys()];
  const pairs: Pair[] = [];
  while (waiting.length > 1) {
    const [first, second] = choose(waiting.slice(0, MOST_COMPARED));
    pairs.push([first, second]);
    waiting.splice(waiting.indexOf(second), 1);
    waiting[waiting.indexOf(first)] = terms.push(multiply(terms[first], terms[second])) - 1;
  }
  return pairs;
}

/** Each label of a term must be in another term too, or in the output. */
export const orderOf = (terms: string[], output: string, sizes: Sizes): Pair[] =>
  (terms.length > MOST_SEARCHED ? greedyOrder : bestOrder)(terms, output, sizes);
