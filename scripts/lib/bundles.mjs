// Bundles js/ for each kind of host: one core with the engine, and thin entries that import it.
import fs from 'node:fs';
import path from 'node:path';
import { ENTRIES, WORKERS } from './entries.mjs';
import { packText } from './packed-text.mjs';
import { Failure } from './process.mjs';
import {
  fromRoot,
  hashFiles,
  listFiles,
  readIfPresent,
  root,
  writeAtomically,
} from './project.mjs';

const CORE = 'js/core.ts';
// All of the engine and of the ops' machinery, but the constants.
const ENGINE_CODE = /^js\/(engine\/(?!abi\.ts)|ops?\/)/;
// An entry that exports this is bundled as NAME-core, for other entries, behind a file without it.
const INTERNALS = 'internals';
const ANOTHER_ENTRY = RegExp(
  `^(\\.\\./)+(${ENTRIES.map(({ name }) => name).join('|')})/index\\.ts$`,
);
// workerd has no threads, and unpacks nothing.
const isForWorkerd = (file) => !/(-threaded|unpack)\.wasm$/.test(file);

const BROWSER = {
  platform: 'browser',
  binaries: 'embedded',
  options: { format: 'esm', minify: true },
};
const HOSTS = {
  // Comments cost Node milliseconds at import. Names stay, for stack traces, and lines are put
  // back, as Node prints the whole line that an uncaught error came from.
  node: {
    platform: 'node',
    binaries: 'embedded',
    options: { format: 'cjs', minifyWhitespace: true, minifySyntax: true },
    hasLines: true,
  },
  browser: BROWSER,
  workerd: { ...BROWSER, binaries: 'imported' },
};

/** Packing takes seconds, so its result is kept for as long as its inputs stay the same. */
function packedText(file) {
  const kept = `build/packed/${path.basename(file)}`;
  const hash = hashFiles([
    path.relative(root, file),
    'js/wasm/unpack.wasm',
    'scripts/lib/packed-text.mjs',
  ]);
  if (!readIfPresent(kept)?.startsWith(hash))
    writeAtomically(kept, hash + packText(fs.readFileSync(file)));
  return readIfPresent(kept).slice(hash.length);
}

const BINARY_AS_TEXT = { node: (file) => fs.readFileSync(file, 'base64'), browser: packedText };

/** The code of a `Binary`, as js/engine/binaries.ts describes it. */
function binaryCode(file, { platform, binaries }) {
  const name = path.basename(file, '.wasm');
  const lines = [];
  if (binaries === 'imported' && isForWorkerd(file))
    lines.push(`import content from './${name}.wasm?compiled';`);
  else if (binaries === 'embedded')
    lines.push(`const content = ${JSON.stringify(BINARY_AS_TEXT[platform](file))};`);
  else lines.push('const content = undefined;');
  const hasRelaxed = fs.existsSync(file.replace(/\.wasm$/, '-relaxed.wasm'));
  if (hasRelaxed) lines.push(`import relaxed from './${name}-relaxed.wasm';`);
  return `${lines.join('\n')}\nexport default { name: '${name}', content, ${hasRelaxed ? 'relaxed' : ''} };`;
}

// A server bundle that is an ES module has no `require`. The other way needs Node 20.16.
const builtinCode = (name) =>
  `try { module.exports = require('${name}'); }
  catch { module.exports = process.getBuiltinModule('${name}'); }`;

const extensionOf = (host) => (host.options.format === 'cjs' ? 'cjs' : 'js');

function bundleWorker(source, { platform }) {
  const format = platform === 'node' ? 'cjs' : 'iife';
  return bundle(source, { platform, binaries: 'posted', options: { format, minify: true } });
}

/** Resolves the imports that js/wasm.d.ts and tsconfig.json's `paths` declare. */
function resolver(host, importsCore) {
  const files = {
    '#platform': `js/platform/${host.platform}.ts`,
    '#files': `js/platform/files.${host.platform}.ts`,
    '#workers': `js/platform/workers.${host.platform}.ts`,
  };
  function setup(build) {
    build.onResolve(
      { filter: /^#/ },
      (found) => files[found.path] && { path: fromRoot(files[found.path]) },
    );
    build.onLoad({ filter: /\.wasm$/ }, (found) => ({ contents: binaryCode(found.path, host) }));
    build.onResolve({ filter: /\?compiled$/ }, (found) => ({
      path: found.path.split('?')[0],
      external: true,
    }));
    build.onResolve({ filter: /\?script$/ }, (found) => ({
      path: path.relative(root, path.join(found.resolveDir, found.path.split('?')[0])),
      namespace: 'script',
    }));
    build.onLoad({ filter: /./, namespace: 'script' }, async (found) => ({
      contents: (await bundleWorker(fromRoot(found.path), host)).code,
      loader: 'text',
    }));
    build.onResolve({ filter: /^node:/, namespace: 'file' }, (found) => ({
      path: found.path,
      namespace: 'builtin',
    }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, (found) => ({
      contents: builtinCode(found.path),
    }));
    // It makes a TextDecoder as it is imported, and Jest's jsdom has no such global.
    build.onLoad({ filter: /node_modules[/\\]pbf[/\\]/ }, (found) => ({
      contents: `import { TextDecoder } from '#files';\n${fs.readFileSync(found.path, 'utf8')}`,
    }));
    if (!importsCore) return;
    build.onResolve({ filter: /^[./]+core\.ts$/ }, () => ({
      path: `./core.${extensionOf(host)}`,
      external: true,
    }));
    build.onResolve({ filter: ANOTHER_ENTRY }, (found) => {
      const name = found.path.split('/').at(-2);
      const hasInternals = fs.existsSync(fromRoot('js', name, `${INTERNALS}.ts`));
      return {
        path: `./${name}${hasInternals ? '-core' : ''}.${extensionOf(host)}`,
        external: true,
      };
    });
  }
  return { name: 'synor', setup };
}

function licencesOf({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []),
  );
  const notice = (folder) =>
    `/*! Includes ${path.basename(folder)}.\n${readIfPresent(`${folder}/LICENSE`)}\n*/\n`;
  return [...folders].map(notice).join('');
}

async function bundle(source, host, importsCore = false) {
  // Imported late, as a fresh clone has just installed it.
  const { build, transform } = await import('esbuild');
  const result = await build({
    absWorkingDir: root,
    entryPoints: [source],
    bundle: true,
    write: false,
    metafile: true,
    platform: host.platform,
    // CommonJS is otherwise sloppy, where a write to a frozen object fails silently.
    banner: { js: host.options.format === 'esm' ? '' : "'use strict';" },
    target: 'es2022',
    loader: { '.sha256': 'text' },
    plugins: [resolver(host, importsCore)],
    // package.json's "sideEffects" is for our users' bundlers.
    ignoreAnnotations: true,
    ...host.options,
  }).catch((error) => {
    // esbuild has already printed the errors that it lists.
    throw error.errors ? new Failure(`${source} failed to bundle for ${host.platform}.`) : error;
  });
  const [{ exports }] = Object.values(result.metafile.outputs);
  const copied = Object.keys(result.metafile.inputs).find((file) => ENGINE_CODE.test(file));
  if (importsCore && copied) throw new Failure(`${source} must import ${copied} through ${CORE}.`);
  const [{ text }] = result.outputFiles;
  const code = host.hasLines ? (await transform(text)).code : text;
  return { code: code + licencesOf(result.metafile), exports };
}

// Node gets one implementation, so that `import` and `require` share one Tensor class. Node 20
// scans any CommonJS file that a module imports for its export names, which doubles our import
// time. It does not look past a bridge, and bundlers, unlike with createRequire, do.
function moduleWrapper(name, exports) {
  // The main entry only passes on some of the core's exports, and each file costs time.
  const source = name === ENTRIES[0].name ? 'core' : name;
  // An export may be named by a keyword, as `var` is, but a constant may not.
  const bound = exports.map((each) => `${each}: $${each}`);
  const named = exports.map((each) => `$${each} as ${each}`);
  return [
    [`node/${name}.bridge.cjs`, `exports.api = require('./${source}.cjs');\n`],
    [
      `node/${name}.mjs`,
      `import bridge from './${name}.bridge.cjs';\nconst { ${bound.join(', ')} } = bridge.api;\nexport { ${named.join(', ')} };\n`,
    ],
  ];
}

function publicFace(name, exports, host) {
  const from = `./${name}-core.${extensionOf(host)}`;
  if (host.options.format === 'esm') return `export { ${exports.join(', ')} } from '${from}';\n`;
  const lines = exports.map((exported) => `exports.${exported} = core.${exported};\n`);
  return `'use strict';\nconst core = require('${from}');\nObject.defineProperty(exports, '__esModule', { value: true });\n${lines.join('')}`;
}

/** The package's files, by path under dist/, each after those it needs. */
export async function buildBundles() {
  const files = new Map(
    listFiles(['js/wasm'], /\.wasm$/)
      .filter(isForWorkerd)
      .map((file) => [`workerd/${path.basename(file)}`, fs.readFileSync(fromRoot(file))]),
  );
  // Only an ES module's bundle lists its exports, so Node comes last.
  const exported = {};
  for (const [folder, host] of Object.entries(HOSTS).reverse()) {
    const add = (name, code) => files.set(`${folder}/${name}.${extensionOf(host)}`, code);
    add('core', (await bundle(CORE, host)).code);
    for (const { name, source } of ENTRIES) {
      const { code, exports } = await bundle(source, host, true);
      exported[name] ??= exports;
      const names = exported[name].filter((each) => each !== INTERNALS);
      const hasInternals = exported[name].includes(INTERNALS);
      if (hasInternals) add(`${name}-core`, code);
      add(name, hasInternals ? publicFace(name, names, host) : code);
      if (folder === 'node') for (const file of moduleWrapper(name, names)) files.set(...file);
    }
  }
  for (const [name, source] of Object.entries(WORKERS))
    files.set(`browser/${name}`, (await bundleWorker(source, BROWSER)).code);
  const classic = {
    ...BROWSER,
    options: { format: 'iife', globalName: 'SynorTensor', minify: true },
  };
  return files.set(
    'browser/synor-tensor.global.js',
    (await bundle(ENTRIES[0].source, classic)).code,
  );
}
