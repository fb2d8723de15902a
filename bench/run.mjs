// The benchmark's command line. Tables go to stdout as Markdown, progress to stderr.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { ensurePackage } from '../scripts/lib/package-build.mjs';
import { CONTENDERS, OURS } from './contenders.mjs';
import { installBaseline } from './harness/baseline.mjs';
import { installPeers } from './harness/packages.mjs';
import { HOSTS } from './hosts/index.mjs';

// Some suites import the package, which a fresh clone has yet to build.
await ensurePackage();
const { SUITES } = await import('./suites/index.mjs');

const DEFAULT_SUITES = ['matmul', 'ops'];

const LIBRARIES = Object.keys(CONTENDERS).filter((name) => name !== 'baseline');

const listOf = (table) => Object.keys(table).join(', ');

const USAGE = `Usage: npm run bench -- [suite...] [options]

Suites: ${listOf(SUITES)}, or all (default: ${DEFAULT_SUITES.join(' and ')})

  --host <name>     ${listOf(HOSTS)} (default: node26)
  --filter <regex>  only the rows whose name matches; "x" also matches "×"
  --only <a,b>      only these contenders: ${LIBRARIES.join(', ')}
  --baseline <rev>  race this checkout against that commit, in place of the peers
  --threads <n>     how many each contender may use (default: 1)
  --quick           shorter warm-up and fewer rounds
  --check           exit with 1 when a target is missed`;

function requireKnown(kind, names, table) {
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) throw new Error(`unknown ${kind} "${unknown}"`);
}

function parseCommandLine() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      host: { type: 'string', default: 'node26' },
      filter: { type: 'string', default: '' },
      only: { type: 'string' },
      baseline: { type: 'string' },
      threads: { type: 'string', default: '1' },
      quick: { type: 'boolean', default: false },
      check: { type: 'boolean', default: false },
      help: { type: 'boolean', default: false },
    },
  });
  let suites = positionals.length > 0 ? positionals : DEFAULT_SUITES;
  if (suites.includes('all')) suites = Object.keys(SUITES);
  const rivals = values.baseline ? [OURS, 'baseline'] : LIBRARIES;
  const contenders = values.only?.split(',') ?? rivals;
  requireKnown('suite', suites, SUITES);
  requireKnown('host', [values.host], HOSTS);
  requireKnown('contender', contenders, CONTENDERS);
  const filter = new RegExp(values.filter, 'i');
  const isSelected = ({ name }) => filter.test(name) || filter.test(name.replaceAll('×', 'x'));
  const threads = Number(values.threads);
  if (!Number.isInteger(threads) || threads < 1)
    throw new Error(`cannot use ${values.threads} threads`);
  return { ...values, suites, contenders, isSelected, threads };
}

async function runSuites({
  host: hostName,
  suites,
  contenders,
  isSelected,
  quick,
  threads,
  baseline,
}) {
  installPeers();
  if (baseline) installBaseline(baseline);
  const host = await HOSTS[hostName]();
  const hardware = `${cpus()[0]?.model.trim() ?? 'unknown CPU'} (${process.arch})`;
  let missed = false;
  try {
    for (const name of suites) {
      const suite = SUITES[name];
      console.log(`### ${suite.title}\n`);
      if (suite.nodeOnly && host.isBrowser) {
        console.log('This suite runs on Node only.\n');
        continue;
      }
      const { blocks, verdicts } = await suite.run({
        host,
        contenders: contenders.filter((each) => (CONTENDERS[each].suite ?? name) === name),
        isSelected,
        quick,
        threads,
      });
      const cores = suite.setting ?? (threads > 1 ? `${threads} threads` : 'one thread');
      const targets = verdicts.map(({ text, met }) => `- ${met ? 'Met' : '**Missed**'}: ${text}`);
      const setting = `${host.description} on ${hardware}, ${cores}${quick ? ', quick run' : ''}.`;
      console.log(`${[setting, ...blocks, targets.join('\n')].filter(Boolean).join('\n\n')}\n`);
      missed ||= verdicts.some(({ met }) => !met);
    }
  } finally {
    await host.close();
  }
  return { missed };
}

let options;
try {
  options = parseCommandLine();
} catch (error) {
  console.error(`bench: ${error.message}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) console.log(USAGE);
else if ((await runSuites(options)).missed && options.check) process.exitCode = 1;
