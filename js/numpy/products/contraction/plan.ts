// Turns a contraction into views, sums and products. It sees only shapes and strides.
import { MAX_RANK } from '../../../engine/abi.ts';
import { among, distinct, type Sizes, select, sizeOf, union, without } from './labels.ts';
import { labelKeeper, orderOf, type Pair } from './order.ts';
import type { Equation } from './subscripts.ts';

/** A reshape, and then a permutation of its axes. */
export interface Move {
  shape: number[];
  order: number[];
}

/** How a term is brought into the shape in which it is used. */
export interface Arrangement {
  moves: Move[];
  shape: number[];
}

/** What an operand needs before it meets another. */
export interface Preparation {
  diagonals: Pair[];
  summedAxes: number[];
}

export interface Step {
  pair: Pair;
  arrangements: Arrangement[];
  /** If not, the product is elementwise. */
  isMatmul: boolean;
  /** Set for a batch of dot products, whose factors have one shape. */
  summedAxes?: number[];
}

export interface Plan {
  preparations: Preparation[];
  steps: Step[];
  result: Arrangement;
  /** Whether the output lacks some label, even one of size 1. */
  hasSum: boolean;
  isEmpty: boolean;
}

/** Axes of size 1 have no label, and several labels may share an axis. */
interface Term {
  /** In the row-major order of the tensor's elements. */
  labels: string;
  /** From the longest stride to the shortest. */
  inMemory: string;
}

// With fewer rows than this, a batch of products is slower than one product of a copy.
const FEWEST_ROWS = 16;

/** Cuts `labels` wherever two neighbours are not neighbours in `other`. */
function runsOf(labels: string, other: string): string[] {
  const runs: string[] = [];
  for (const label of labels) {
    if (runs.length && other.includes(runs.at(-1) + label)) runs[runs.length - 1] += label;
    else runs.push(label);
  }
  return runs;
}

function movesOf(from: string, to: string, sizes: Sizes): Move[] {
  if (from === to) return [];
  const runs = from.length > MAX_RANK ? runsOf(from, to) : [...from];
  if (runs.length > MAX_RANK) {
    // Too many axes for one permutation, so two runs are first made into one.
    const [first, second] = runsOf(to, from);
    const nearer = from.replace(second, '').replace(first, first + second);
    return [...movesOf(from, nearer, sizes), ...movesOf(nearer, to, sizes)];
  }
  const order = [...runs.keys()].sort((i, j) => to.indexOf(runs[i]) - to.indexOf(runs[j]));
  return [{ shape: runs.map((run) => sizeOf(run, sizes)), order }];
}

/** Gives each group one axis, for those of its labels that the term has. */
function arrange({ labels }: Term, groups: string[], sizes: Sizes): Arrangement {
  const own = groups.map((group) => among(group, labels));
  return {
    moves: movesOf(labels, own.join(''), sizes),
    shape: own.map((group) => sizeOf(group, sizes)),
  };
}

/** `needed` has the labels of the output, and those that other operands share. */
function prepare(
  input: string,
  shape: number[],
  strides: number[],
  needed: string,
): [Preparation, Term] {
  const diagonals: Pair[] = [];
  let axes = input;
  for (const label of input) {
    while (axes.indexOf(label) !== axes.lastIndexOf(label)) {
      const pair: Pair = [axes.indexOf(label), axes.lastIndexOf(label)];
      diagonals.push(pair);
      axes = [...axes].filter((_, axis) => !pair.includes(axis)).join('') + label;
    }
  }
  const long = longLabels(axes, input, shape);
  const labels = among(long, needed);
  const summedAxes = [...without(long, needed)].map((label) => axes.indexOf(label));
  const strideOf = (label: string) => Math.abs(strides[input.indexOf(label)]);
  const inMemory = summedAxes.length
    ? labels
    : [...labels].sort((a, b) => strideOf(b) - strideOf(a)).join('');
  return [
    { diagonals, summedAxes },
    { labels, inMemory },
  ];
}

const longLabels = (labels: string, input: string, shape: number[]) =>
  select(labels, (label) => shape[input.indexOf(label)] !== 1);

/** The labels of the rows or columns. Those that would force a copy are left to the batch. */
function matrixSide(term: Term, other: Term, sizes: Sizes): string {
  const free = without(term.inMemory, other.labels);
  const last = runsOf(free, term.inMemory).at(-1) ?? '';
  return sizeOf(last, sizes) < FEWEST_ROWS ? free : last;
}

/** The groups of labels that make the axes of both factors. `wanted` is the product's best order. */
function groupsOf(a: Term, b: Term, wanted: string, sizes: Sizes): string[][] {
  const larger = sizeOf(a.labels, sizes) < sizeOf(b.labels, sizes) ? b : a;
  const summed = without(larger.inMemory, wanted);
  const isMerged = wanted.length > MAX_RANK - (summed ? 2 : 0);
  const [rows, columns] = [
    [a, b],
    [b, a],
  ].map(([term, other]) =>
    isMerged ? without(term.inMemory, other.labels) : matrixSide(term, other, sizes),
  );
  const others = without(wanted, rows + columns);
  const batch = isMerged ? [others] : [...others];
  if (summed)
    return [
      [...batch, rows, summed],
      [...batch, summed, columns],
      [...batch, rows, columns],
    ];
  const groups = isMerged ? [others, rows, columns] : [...wanted];
  return [groups, groups, groups];
}

/** `matmul` is many times slower on these, unless they are one sum over two runs of memory. */
const areDotProducts = (a: Term, b: Term, kept: string) =>
  a.labels.length <= MAX_RANK &&
  a.labels.length > kept.length &&
  !without(a.labels, b.labels) &&
  !without(b.labels, a.labels) &&
  (kept !== '' || a.inMemory !== b.inMemory);

/** The step that multiplies two terms, and the labels of its product. */
function stepOf(terms: Term[], pair: Pair, wanted: string, sizes: Sizes): [Step, string] {
  const [a, b] = pair.map((number) => terms[number]);
  if (areDotProducts(a, b, wanted)) {
    const axes = [...a.inMemory];
    const arrangements = [a, b].map((term) => arrange(term, axes, sizes));
    const summedAxes = [...without(a.inMemory, wanted)].map((label) => axes.indexOf(label));
    return [{ pair, arrangements, isMatmul: false, summedAxes }, among(a.inMemory, wanted)];
  }
  const [left, right, product] = groupsOf(a, b, wanted, sizes);
  const arrangements = [arrange(a, left, sizes), arrange(b, right, sizes)];
  const isMatmul = union(a.labels, b.labels).length > wanted.length;
  return [{ pair, arrangements, isMatmul }, product.join('')];
}

export function planOf(
  { inputs, output, sizes }: Equation,
  shapes: number[][],
  strides: number[][],
): Plan {
  const long = inputs.map((input, i) => longLabels(distinct(input), input, shapes[i])).join('');
  const needed =
    output + select(distinct(long), (label) => long.indexOf(label) !== long.lastIndexOf(label));
  const prepared = inputs.map((input, i) => prepare(input, shapes[i], strides[i], needed));
  const terms = prepared.map(([, term]) => term);
  const operands = terms.map(({ labels }) => labels);
  const { multiply } = labelKeeper(operands, output);
  const steps = orderOf(operands, output, sizes).map(([first, second], i): Step => {
    const kept = multiply(terms[first].inMemory, terms[second].inMemory);
    const wanted = i === operands.length - 2 ? among(output, kept) : kept;
    // The factor with the product's last label gives the columns, so that no transpose is left to do.
    const pair: Pair = without(wanted.slice(-1), terms[second].labels)
      ? [second, first]
      : [first, second];
    const [step, labels] = stepOf(terms, pair, wanted, sizes);
    terms.push({ labels, inMemory: labels });
    return step;
  });
  return {
    preparations: prepared.map(([preparation]) => preparation),
    steps,
    result: {
      ...arrange(terms[terms.length - 1], [...output], sizes),
      shape: [...output].map((label) => sizeOf(label, sizes)),
    },
    hasSum: sizes.size > output.length,
    isEmpty: [...sizes.values()].includes(0),
  };
}
