// Reads the subscripts of a contraction, and checks them against the operands' shapes.
import { fail, show } from '../../../core.ts';
import { distinct, type Sizes, select, without } from './labels.ts';

export interface Equation {
  /** One label for each axis of each operand. The axes of an ellipsis are digits, counted from its end. */
  inputs: string[];
  output: string;
  sizes: Sizes;
}

const TERM = /^[a-zA-Z]*(\.\.\.[a-zA-Z]*)?$/;

const ellipsis = (rank: number) => '76543210'.slice(8 - rank);

function sizesOf(op: string, inputs: string[], shapes: readonly number[][]): Sizes {
  const sizes = new Map<string, number>();
  const owners = new Map<string, number[]>();
  for (const [i, shape] of shapes.entries()) {
    for (const [axis, size] of shape.entries()) {
      const label = inputs[i][axis];
      const known = sizes.get(label) ?? 1;
      if (size !== shape[inputs[i].indexOf(label)])
        fail(
          'shape',
          op,
          `the axes labelled '${label}' in shape ${show(shape)} must have one size`,
        );
      if (known === 1) {
        sizes.set(label, size);
        owners.set(label, shape);
      } else if (size !== 1 && size !== known) {
        const where = label > '9' ? `label '${label}'` : 'a batch axis';
        const both = `shapes ${show(owners.get(label))} and ${show(shape)}`;
        fail('shape', op, `${both} do not broadcast: ${where} has sizes ${known} and ${size}`);
      }
    }
  }
  return sizes;
}

export function parse(op: string, subscripts: string, shapes: readonly number[][]): Equation {
  const refuse = (detail: string) =>
    fail('argument', op, `subscripts ${show(subscripts)} ${detail}`);
  const [left, right, ...surplus] = subscripts.replaceAll(' ', '').split('->');
  const terms = left.split(',');
  if (surplus.length || ![...terms, right ?? ''].every((term) => TERM.test(term)))
    refuse("must be letters with at most one '...' for each operand, as in 'ij,jk->ik'");
  if (terms.length !== shapes.length)
    refuse(`are for ${terms.length} operand${terms.length > 1 ? 's' : ''}, not ${shapes.length}`);
  let batch = '';
  const inputs = terms.map((term, i) => {
    const spare = shapes[i].length - term.replace('...', '').length;
    if (term.includes('...') ? spare < 0 : spare)
      fail(
        'shape',
        op,
        `'${term}' does not label each axis of operand ${i}, of shape ${show(shapes[i])}`,
      );
    if (spare > batch.length) batch = ellipsis(spare);
    return term.replace('...', ellipsis(spare));
  });
  const all = inputs.join('');
  const isSingle = (label: string) => label > '9' && all.indexOf(label) === all.lastIndexOf(label);
  const output =
    right?.replace('...', batch) ?? batch + [...select(distinct(all), isSingle)].sort().join('');
  if (without(batch, output)) refuse("need '...' in the output too");
  if (without(output, all))
    refuse(`have '${without(output, all)}' in the output, but in no operand`);
  if (distinct(output) !== output) refuse('repeat a label in the output');
  return { inputs, output, sizes: sizesOf(op, inputs, shapes) };
}
