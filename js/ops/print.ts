// Lays a tensor out as NumPy does. Reads only the elements that it shows, and exposes nothing.
import { type Element, NAMES } from '../engine/dtypes.ts';
import { readElement } from '../engine/element.ts';
import type { View } from '../engine/view.ts';
import { anyViewOf, viewOf } from '../handle.ts';
import { define, definition } from '../op/definition.ts';
import { self } from '../op/parameters.ts';
import { formatScalar, formatValues } from './print-values.ts';

const LINE_WIDTH = 75;
const SHORTEN_ABOVE = 1000;
const EDGE_ITEMS = 3;
const GAP = -1;

/** The positions shown along each axis. */
function shownPositions({ layout }: View): number[][] {
  return layout.shape.map((size) => {
    const isCut = layout.size > SHORTEN_ABOVE && size > 2 * EDGE_ITEMS;
    return Array.from({ length: isCut ? 2 * EDGE_ITEMS + 1 : size }, (_, i) => {
      if (!isCut || i < EDGE_ITEMS) return i;
      return i === EDGE_ITEMS ? GAP : size + i - 2 * EDGE_ITEMS - 1;
    });
  });
}

function shownValues(view: View, positions: number[][]): Element[] {
  const { layout } = view;
  let offsets = [layout.offset];
  for (const [axis, shown] of positions.entries()) {
    const steps = shown.filter((i) => i !== GAP).map((i) => i * layout.strides[axis]);
    offsets = offsets.flatMap((offset) => steps.map((step) => offset + step));
  }
  return offsets.map((offset) => readElement('toString', view, offset));
}

/** `margin` is the width of what precedes the text, and `closing` of what follows it. */
function layOut(view: View, comma: string, margin: number, closing: number): string {
  if (!view.layout.size) return '[]';
  const positions = shownPositions(view);
  const texts = formatValues(shownValues(view, positions), view.layout.dtype);
  if (!positions.length) return texts[0].trim();
  let next = 0;
  const build = (axis: number): string => {
    const indent = ' '.repeat(margin + axis + 1);
    const axesLeft = positions.length - axis;
    const items = positions[axis].map((i) => {
      if (i === GAP) return '...';
      return axesLeft > 1 ? build(axis + 1) : texts[next++];
    });
    if (axesLeft > 1) return `[${items.join(comma + '\n'.repeat(axesLeft - 1) + indent)}]`;
    const lines = [indent];
    for (const [i, item] of items.entries()) {
      const line = lines[lines.length - 1];
      const overflows = line.length + item.length > LINE_WIDTH - closing - positions.length;
      if (overflows && i > 0) lines.splice(-1, 1, line.trimEnd(), indent);
      lines[lines.length - 1] += item + (i < items.length - 1 ? `${comma} ` : '');
    }
    return `[${lines.join('\n').slice(indent.length)}]`;
  };
  return build(0);
}

/** As NumPy's `str`. */
function toText(view: View): string {
  const { shape, offset, dtype } = view.layout;
  if (shape.length) return layOut(view, '', 0, 0);
  return formatScalar(readElement('toString', view, offset), dtype);
}

export const printing = define({ toString: definition('reads', [self], (_, [a]) => toText(a)) });

/** As NumPy's `repr`. Logging never throws, so a tensor that cannot be read says why. */
export function inspect(tensor: unknown): string {
  try {
    const { shape, size, dtype } = anyViewOf('inspect', tensor).layout;
    const body = layOut(viewOf('inspect', tensor), ',', 'Tensor('.length, 1);
    const showsShape = size > SHORTEN_ABOVE || (size === 0 && shape.length > 1);
    return `Tensor(${body}, ${showsShape ? `shape=[${shape}], ` : ''}dtype=${NAMES[dtype]})`;
  } catch (error) {
    return `Tensor(<${(error as Error).message.replace('inspect: ', '')}>)`;
  }
}
