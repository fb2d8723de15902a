// GELU and SiLU, however their arithmetic is arranged: both sides of the gate are multiplied out.
import type { Attributes } from '../graph/attributes.ts';
import type { Node, Value } from '../graph/graph.ts';
import { OPERATORS } from '../operators/index.ts';
import { producerOf, scalarOf } from './match.ts';
import type { Rewrite, Rewrites } from './rewrite.ts';

/** A polynomial: the coefficient of each product of letters, which are in order. */
type Terms = Readonly<Record<string, number>>;

interface Form {
  readonly op: string;
  readonly attributes: Attributes;
  /** What the gate is given, in `x`. */
  readonly inner: Terms;
  /** The result, in `x` and the gate's output `g`. */
  readonly outer: Terms;
}

const HALVES = { x: 0.5, gx: 0.5 };
const SLOPE = Math.sqrt(2 / Math.PI);

const FORMS: Readonly<Record<string, Form>> = {
  Erf: { op: 'Gelu', attributes: {}, inner: { x: Math.SQRT1_2 }, outer: HALVES },
  Tanh: {
    op: 'Gelu',
    attributes: { approximate: 'tanh' },
    inner: { x: SLOPE, xxx: 0.044715 * SLOPE },
    outer: HALVES,
  },
  Sigmoid: { op: 'Swish', attributes: {}, inner: { x: 1 }, outer: { gx: 1 } },
};

/** How far a constant of each dtype may be from the exact one. */
const TOLERANCES: Readonly<Record<string, number>> = { fp32: 2e-5, fp16: 2e-3 };
const DEEPEST = 5;

/** A file may list any number of inputs, and a search of them all would not end. */
function arithmeticOf(value: Value | undefined, depth: number): Node | undefined {
  const node = producerOf(value, 'Add', 'Mul', 'Div', 'Pow');
  return depth && node?.inputs.length === 2 ? node : undefined;
}

function sumOf(terms: [string, number][]): Terms {
  const sum: Record<string, number> = {};
  for (const [letters, factor] of terms) sum[letters] = (sum[letters] ?? 0) + factor;
  return sum;
}

const times = (a: Terms, b: Terms): Terms =>
  sumOf(
    Object.keys(a).flatMap((left) =>
      Object.keys(b).map((right): [string, number] => [
        [...left, ...right].sort().join(''),
        a[left] * b[right],
      ]),
    ),
  );

function equals(root: Value | undefined, expected: Terms, letters: Map<unknown, string>): boolean {
  let tolerance = 0;
  function termsOf(value: Value | undefined, depth: number): Terms | undefined {
    const letter = letters.get(value);
    if (letter) return { [letter]: 1 };
    if (value?.constant?.ndim === 0) {
      tolerance = Math.max(tolerance, TOLERANCES[value.constant.dtype] ?? NaN);
      return { '': scalarOf(value) as number };
    }
    const node = arithmeticOf(value, depth);
    const [a, b] = node?.inputs.map((input) => termsOf(input, depth - 1)) ?? [];
    if (!node || !a || !b || Object.keys({ ...a, ...b }).some(({ length }) => length > 3))
      return undefined;
    if (node.op === 'Add') return sumOf([a, b].flatMap(Object.entries));
    if (node.op === 'Mul') return times(a, b);
    const scalar = scalarOf(node.inputs[1]);
    if (node.op === 'Div') return scalar ? times(a, { '': 1 / scalar }) : undefined;
    return scalar === 2 ? times(a, a) : scalar === 3 ? times(a, times(a, a)) : undefined;
  }
  const found = termsOf(root, DEEPEST);
  return (
    !!found &&
    Object.keys({ ...found, ...expected }).every(
      (key) => Math.abs(found[key] / expected[key] - 1) <= tolerance,
    )
  );
}

/** `value`, and what arithmetic makes it from. */
function sourcesOf(value: Value | undefined, depth: number): Value[] {
  if (!value || value.constant) return [];
  const inputs = arithmeticOf(value, depth)?.inputs ?? [];
  return [value, ...inputs.flatMap((input) => sourcesOf(input, depth - 1))];
}

const fuse: Rewrite = ({ outputs: [result] }) => {
  for (const gate of sourcesOf(result, 3)) {
    const node = producerOf(gate, 'Erf', 'Tanh', 'Sigmoid');
    if (!node) continue;
    const { op, attributes, inner, outer } = FORMS[node.op];
    const x = sourcesOf(node.inputs[0], DEEPEST).find((source) => {
      const letters = new Map([[source, 'x']]);
      return (
        equals(node.inputs[0], inner, letters) && equals(result, outer, letters.set(gate, 'g'))
      );
    });
    if (x) return { op, operator: OPERATORS[op], inputs: [x], attributes };
  }
  return undefined;
};

export const gatedActivations: Rewrites = { Mul: fuse, Div: fuse };
