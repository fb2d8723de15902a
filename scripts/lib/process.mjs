// Running other programs, and ending a script with a message in place of a stack trace.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root } from './project.mjs';

export const isWindows = process.platform === 'win32';

/** An expected failure, whose message says all that the reader needs. */
export class Failure extends Error {}

/** Runs a script's body, and turns a `Failure` or a bad flag into a message and exit code 1. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Failure || /^ERR_PARSE_ARGS/.test(error.code))) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}

/** Runs a program from the project's root, and throws unless it succeeds. */
export function run(command, args, options = {}) {
  // Windows starts batch files only through its shell.
  const shell = /\.(bat|cmd)$/i.test(command);
  const quote = (word) => (shell ? `"${word}"` : word);
  const settings = { cwd: root, stdio: 'inherit', encoding: 'utf8', shell, ...options };
  const result = spawnSync(quote(command), args.map(quote), settings);
  if (result.error) throw new Failure(`Cannot run ${command}: ${result.error.message}`);
  if (result.status !== 0) {
    const ending = result.signal ?? `exit code ${result.status}`;
    throw new Failure(`${path.basename(command)} failed with ${ending}`);
  }
  return result.stdout;
}

/** Runs a program once on each core, with a share of `files` after its arguments. */
export async function runOnEveryCore(command, args, files) {
  const cores = Math.min(os.availableParallelism(), files.length);
  const runShare = (_, core) => {
    const share = files.filter((_, i) => i % cores === core);
    return once(spawn(command, [...args, ...share], { cwd: root, stdio: 'inherit' }), 'exit');
  };
  const endings = await Promise.all(Array.from({ length: cores }, runShare));
  if (endings.some(([code]) => code !== 0)) throw new Failure(`${path.basename(command)} failed`);
}

/** Runs a program and returns what it printed. */
export function capture(command, args, options = {}) {
  return run(command, args, { stdio: ['ignore', 'pipe', 'inherit'], ...options }).trim();
}

/** Runs an installer with its output on stderr, as the caller's stdout may be data. */
export function runInstaller(command, args, options = {}) {
  run(command, args, { stdio: ['ignore', 2, 2], ...options });
}

/** The full path of the first of `names` that is on PATH, or undefined. */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = isWindows ? ['.exe', '.cmd', '.bat'] : [''];
  return names
    .flatMap((name) => folders.flatMap((dir) => endings.map((end) => path.join(dir, name + end))))
    .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** A PATH that looks in `folders` first. */
export const pathWith = (...folders) => [...folders, process.env.PATH].join(path.delimiter);
