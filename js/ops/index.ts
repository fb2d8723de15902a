// Every op of the main entry, by name.
import { assembling } from './assemble.ts';
import { copying } from './copy.ts';
import { creating } from './create.ts';
import { accessing } from './elements.ts';
import { binary, selecting, unary } from './elementwise.ts';
import { importing } from './from.ts';
import { indexing } from './indexing.ts';
import { products } from './matmul.ts';
import { ordering } from './order.ts';
import { payloads } from './payload.ts';
import { printing } from './print.ts';
import { drawing } from './random.ts';
import { reductions } from './reduce.ts';
import { viewing } from './views.ts';

export const ops = {
  ...unary,
  ...binary,
  ...selecting,
  ...reductions,
  ...ordering,
  ...indexing,
  ...products,
  ...viewing,
  ...copying,
  ...assembling,
  ...creating,
  ...drawing,
  ...importing,
  ...payloads,
  ...accessing,
  ...printing,
};
