// Each character of a string names an axis.

export type Sizes = ReadonlyMap<string, number>;

export const select = (labels: string, test: (label: string) => boolean) =>
  [...labels].filter(test).join('');
export const among = (labels: string, others: string) =>
  select(labels, (label) => others.includes(label));
export const without = (labels: string, others: string) =>
  select(labels, (label) => !others.includes(label));
export const union = (first: string, second: string) => first + without(second, first);
export const distinct = (labels: string) => [...new Set(labels)].join('');

export function sizeOf(labels: string, sizes: Sizes): number {
  let size = 1;
  for (const label of labels) size *= sizes.get(label) as number;
  return size;
}
