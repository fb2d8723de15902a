// What other entries use of this one.
import { convolutions } from './convolutions.ts';
import { layers } from './layers.ts';
import { losses } from './losses.ts';
import { norms } from './norms.ts';
import { rectifiers } from './rectifiers.ts';

export { binary, nn } from './module.ts';
export { activation } from './parameters.ts';

export const ops = {
  ...layers,
  ...convolutions,
  ...losses,
  ...norms,
  ...rectifiers,
};
