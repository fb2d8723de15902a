// The passes, in the order in which they run.

import { gatedActivations } from './activations.ts';
import { writtenOutAttention } from './attention.ts';
import { narrowWeights } from './coded.ts';
import { convolutionFolds, convolutionFusions } from './convolutions.ts';
import { folding } from './fold.ts';
import { gates } from './gates.ts';
import { integerConvolutions } from './integer-conv.ts';
import { integerProducts, scaledIntegerProducts } from './integers.ts';
import { layers } from './linear.ts';
import { writtenOutNorms } from './norms.ts';
import { phases } from './phases.ts';
import type { Rewrites } from './rewrite.ts';
import { sizeLists } from './sizes.ts';
import { softmaxes } from './softmax.ts';

export const PASSES: readonly Rewrites[] = [
  folding,
  softmaxes,
  phases,
  gatedActivations,
  writtenOutNorms,
  writtenOutAttention,
  narrowWeights,
  gates,
  scaledIntegerProducts,
  integerProducts,
  integerConvolutions,
  sizeLists,
  convolutionFolds,
  convolutionFusions,
  layers,
];
