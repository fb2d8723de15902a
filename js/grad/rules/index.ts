// Every rule, by the name of its op.
import type { Op } from '../../op/definition.ts';
import type { Rule, Rules } from '../rule.ts';
import { activations } from './activations.ts';
import { convolution } from './convolution.ts';
import { elementwise } from './elementwise.ts';
import { fourier } from './fourier.ts';
import { functions } from './functions.ts';
import { indexing } from './indexing.ts';
import { layers } from './layers.ts';
import { linearAlgebra } from './linalg/index.ts';
import { losses } from './losses.ts';
import { norms } from './norms.ts';
import { products } from './products.ts';
import { quantiles } from './quantiles.ts';
import { recurrent } from './recurrent.ts';
import { reductions } from './reductions.ts';
import { resampling } from './resampling.ts';
import { scans } from './scans.ts';
import { selections } from './selections.ts';
import { series } from './series.ts';
import { statistics } from './statistics.ts';
import { views } from './views.ts';

export const RULES: Rules = {
  alias: (g) => [g],
  customVjp: (g, call) => call.at<Rule>(2)(g, call),
  ...elementwise,
  ...functions,
  ...activations,
  ...views,
  ...indexing,
  ...reductions,
  ...scans,
  ...products,
  ...statistics,
  ...quantiles,
  ...selections,
  ...series,
  ...layers,
  ...convolution,
  ...norms,
  ...losses,
  ...recurrent,
  ...resampling,
  ...linearAlgebra,
  ...fourier,
};

const UNKNOWN = 'give it one with customVjp, or pass its arguments through stopGradient';

/** `numpy` has twins of the binary ops, for a number on the left. */
export const ruleOf = ({ name }: Op): Rule | string =>
  RULES[name] ?? RULES[name.replace(/OfNumber$/, '')] ?? UNKNOWN;
