// Turns a race's results into Markdown and verdicts.
import { CONTENDERS, OURS } from '../contenders.mjs';
import { baselineCommit } from './baseline.mjs';
import { formatRatio, formatTable, formatTime } from './format.mjs';
import { versionOf } from './packages.mjs';
import { geometricMean, medianRatio } from './statistics.mjs';

function fastestPeer({ outcomes }) {
  return Object.entries(outcomes)
    .filter(([name, { ms }]) => name !== OURS && ms !== undefined)
    .map(([name, outcome]) => ({ name, ...outcome }))
    .sort((a, b) => a.ms - b.ms)[0];
}

export const ourTime = ({ outcomes }) => outcomes[OURS]?.ms;

/** The median, over the rounds, of that round's fastest peer's time over ours, if both ran. */
function speedUp({ outcomes: { [OURS]: ours, ...peers } }) {
  const rivals = Object.values(peers).filter(({ samples }) => samples);
  if (!ours?.samples || rivals.length === 0) return undefined;
  const fastest = ours.samples.map((_, round) =>
    Math.min(...rivals.map(({ samples }) => samples[round])),
  );
  return medianRatio(fastest, ours.samples);
}

const FASTEST_PEER = {
  title: 'Fastest peer',
  cell(result) {
    const peer = fastestPeer(result);
    return peer && (peer.setup ? `${peer.name} (${peer.setup})` : peer.name);
  },
};

const SPEED_UP = {
  title: 'Speed-up',
  cell: (result) => speedUp(result) && formatRatio(speedUp(result)),
};

const timeColumn = (name) => ({
  title: name,
  cell: ({ outcomes }) => (outcomes[name].reason ? 'n/a' : formatTime(outcomes[name].ms)),
});

function describeAbsences(results, name) {
  const rowsByReason = new Map();
  for (const { row, outcomes } of results) {
    const { reason } = outcomes[name];
    if (reason) rowsByReason.set(reason, [...(rowsByReason.get(reason) ?? []), row.name]);
  }
  return [...rowsByReason].map(([reason, rows]) => {
    const where = rows.length === results.length ? 'any row' : rows.join('; ');
    return `- ${name} cannot run ${where}: \`${reason}\``;
  });
}

function describeContender(name, details) {
  const { package: packageName } = CONTENDERS[name];
  const version = packageName
    ? `${packageName} ${versionOf(packageName)}`
    : `commit ${baselineCommit()}`;
  return `${version}${details ? ` (${details})` : ''}`;
}

/** Markdown blocks. An extra column is { title, cell(result) }; empty columns are left out. */
export function describeRace({ results, details }, contenders, extraColumns = []) {
  if (results.length === 0) return ['No row matches the filter.'];
  const columns = [...contenders.map(timeColumn), FASTEST_PEER, SPEED_UP, ...extraColumns].filter(
    ({ cell }) => results.some((result) => cell(result)),
  );
  const versions = contenders.map((name) => describeContender(name, details[name]));
  return [
    `Median time per call of ${versions.join(', ')}. ` +
      "A speed-up is the median, over the rounds, of the fastest peer's time over ours.",
    formatTable(
      ['Row', ...columns.map(({ title }) => title)],
      results.map((result) => [result.row.name, ...columns.map(({ cell }) => cell(result) ?? '')]),
    ),
    contenders.flatMap((name) => describeAbsences(results, name)).join('\n'),
  ];
}

/** Verdicts on the speed-ups, against targets for their geometric `mean` and for `everyRow`. */
export function judgeRace(results, { mean, everyRow }) {
  const verdicts = [];
  const failed = results.filter(({ outcomes }) => outcomes[OURS]?.reason);
  if (failed.length > 0) {
    verdicts.push({ met: false, text: `we run every row: ${failed.length} failed` });
  }
  const compared = results.filter(speedUp);
  if (compared.length === 0) return verdicts;

  if (mean) {
    const actual = geometricMean(compared.map(speedUp));
    verdicts.push({
      met: actual >= mean,
      text: `geometric mean at least ${mean}×: ${formatRatio(actual)} over ${compared.length} rows`,
    });
  }
  if (everyRow) {
    const [worst] = compared.toSorted((a, b) => speedUp(a) - speedUp(b));
    const lowest = `${formatRatio(speedUp(worst))} (${worst.row.name})`;
    verdicts.push({
      met: speedUp(worst) >= everyRow,
      text: `every row at least ${everyRow}×: the lowest is ${lowest}`,
    });
  }
  return verdicts;
}
