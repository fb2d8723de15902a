// Every operator, by name.
import { type Node, type Operators, subgraphsOf } from '../graph/graph.ts';
import { activations } from './activations.ts';
import { attention } from './attention.ts';
import { borders } from './borders.ts';
import { channelNorms } from './channel-norms.ts';
import { coded } from './coded.ts';
import { control } from './control.ts';
import { convolution } from './convolution.ts';
import { elementwise } from './elementwise.ts';
import { indexing } from './indexing.ts';
import { integerConvolution } from './integer-conv.ts';
import { integers } from './integers.ts';
import { losses } from './losses.ts';
import { norms } from './norms.ts';
import { packing } from './packing.ts';
import { patterns } from './patterns.ts';
import { pooling } from './pooling.ts';
import { products } from './products.ts';
import { quantized } from './quantized.ts';
import { random } from './random.ts';
import { recurrent } from './recurrent/index.ts';
import { reductions } from './reductions.ts';
import { regions } from './regions.ts';
import { resizing } from './resizing.ts';
import { sampling } from './sampling.ts';
import { sequences } from './sequences.ts';
import { shapes } from './shapes.ts';
import { signal } from './signal.ts';
import { stateful } from './stateful.ts';

/** Of the default domain. */
export const OPSETS = { oldest: 7, newest: 29 };

/** As the manual lists them. */
export const FAMILIES: Readonly<Record<string, readonly Operators<never>[]>> = {
  Elementwise: [elementwise, activations],
  'Reductions and losses': [reductions, losses],
  Products: [products],
  Shapes: [shapes, borders, patterns],
  Indexing: [indexing],
  'Control and sequences': [control, sequences],
  Images: [convolution, pooling, resizing, sampling, regions],
  Norms: [norms, channelNorms],
  'Attention and recurrence': [attention, stateful, recurrent],
  Quantised: [quantized, integers, integerConvolution, coded, packing],
  Signals: [signal],
  Random: [random],
};

// With no prototype, so that a file cannot name `constructor`.
export const OPERATORS: Operators<never> = Object.assign(
  Object.create(null),
  ...Object.values(FAMILIES).flat(),
);

const DRAWS = /^(Random|Bernoulli|Multinomial|Dropout)/;

/** Whether its results follow from its inputs alone. */
export const isRepeatable = (node: Node): boolean =>
  !DRAWS.test(node.op) && !subgraphsOf(node).length;
