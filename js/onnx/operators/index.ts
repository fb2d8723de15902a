// Every operator, by name.
import { type Node, type Operators, subgraphsOf } from '../graph/graph.ts';
import { activations } from './math/activations.ts';
import { elementwise } from './math/elementwise.ts';
import { losses } from './math/losses.ts';
import { products } from './math/products.ts';
import { random } from './math/random.ts';
import { reductions } from './math/reductions.ts';
import { signal } from './math/signal.ts';
import { coded } from './quantized/coded.ts';
import { gguf } from './quantized/gguf.ts';
import { integerConvolution } from './quantized/integer-conv.ts';
import { integers } from './quantized/integers.ts';
import { packing } from './quantized/packing.ts';
import { quantized } from './quantized/scaled.ts';
import { recurrent } from './recurrent/index.ts';
import { borders } from './structure/borders.ts';
import { control } from './structure/control.ts';
import { indexing } from './structure/indexing.ts';
import { patterns } from './structure/patterns.ts';
import { sequences } from './structure/sequences.ts';
import { shapes } from './structure/shapes.ts';
import { attention } from './transformers/attention.ts';
import { norms } from './transformers/norms.ts';
import { stateful } from './transformers/stateful.ts';
import { channelNorms } from './vision/channel-norms.ts';
import { convolution } from './vision/convolution.ts';
import { pooling } from './vision/pooling.ts';
import { regions } from './vision/regions.ts';
import { resizing } from './vision/resizing.ts';
import { sampling } from './vision/sampling.ts';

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
  Quantised: [quantized, integers, integerConvolution, coded, packing, gguf],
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
