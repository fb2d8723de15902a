// Finds cliffs: settings in which an op is far slower than in its best twin, which does the same work.
import { formatRatio, formatTable } from '../harness/format.mjs';

/** Dtypes of one width move the same bytes. */
export const DTYPE_TWINS = [
  ['fp64', 'int64', 'uint64'],
  ['fp32', 'int32', 'uint32'],
  ['fp16', 'bf16', 'int16', 'uint16'],
  ['int8', 'uint8', 'int4'],
];

/** A setting this many times as slow as its twin is shown. */
const STEEP = 6;
const SHOWN = 30;

/** `columns` maps each of some twin settings to its cells, by op. */
export function cliffsAmong(columns, names) {
  return names.flatMap((name) => {
    const timed = [...columns]
      .map(([setting, cells]) => ({ setting, ns: cells[name]?.ns }))
      .filter(({ ns }) => ns);
    const [best] = timed.sort((a, b) => a.ns - b.ns);
    return timed
      .filter(({ ns }) => ns > STEEP * best.ns)
      .map(({ setting, ns }) => ({ name, setting, ns, twin: best.setting, ratio: ns / best.ns }));
  });
}

/** The worst first, by the time that each loses. */
export function describeCliffs(cliffs) {
  const lost = ({ ns, ratio }) => ns - ns / ratio;
  const rows = cliffs
    .toSorted((a, b) => lost(b) - lost(a))
    .slice(0, SHOWN)
    .map(({ name, setting, ns, twin, ratio }) => [
      name,
      setting,
      ns.toFixed(2),
      twin,
      formatRatio(ratio),
    ]);
  return [
    `${cliffs.length} settings are over ${STEEP} times as slow as their best twin, in dtype, layout or storage. The costliest:`,
    formatTable(['Op', 'Setting', 'Time', 'Best twin', 'Slower by'], rows),
  ];
}
