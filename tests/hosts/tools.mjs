// Runs the pinned tools on a user's project.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { findOnPath } from '../../scripts/lib/process.mjs';
import { hostTools, hostToolsEnv } from '../../scripts/toolchain.mjs';
import { createProject } from '../app/project.mjs';

export const tools = hostTools();
export const bin = (name) => path.join(tools, 'node_modules/.bin', name);

export function required(debianPackage, ...names) {
  const found = findOnPath(...names);
  assert.ok(found, `${names[0]} was not found. On Debian: \`apt-get install ${debianPackage}\`.`);
  return found;
}

/** A new project. It lies under the tools, so it can import them. */
export function newProject() {
  const project = createProject(tools);
  // At exit, as a server that is still running would write to it again.
  process.once('exit', project.remove);
  return project;
}

/** Runs a program to its end, and returns all that it printed. */
export function runIn({ folder }, command, args, env) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd: folder,
    env: { ...hostToolsEnv(), ...env },
    encoding: 'utf8',
    timeout: 600_000,
  });
  assert.equal(status, 0, `${path.basename(command)} failed: ${error ?? ''}\n${stdout}${stderr}`);
  return stdout + stderr;
}

export const assertNoWarning = (output) =>
  assert.doesNotMatch(output, /warn|error|deprecat|externalized|⚠|\(!\)/i);

/** Starts a program, and ends it and its children when the test `t` ends. */
export function startProgram(t, command, args, { cwd, env } = {}) {
  const child = spawn(command, args, { cwd, env: { ...hostToolsEnv(), ...env }, detached: true });
  let output = '';
  child.on('error', (error) => (output += error));
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  t.after(async () => {
    if (!isRunning()) return;
    process.kill(-child.pid, 'SIGTERM');
    await once(child, 'exit');
  });

  /** Waits for `probe` to give something, and returns that. */
  async function until(probe) {
    for (const deadline = Date.now() + 120_000; ; await pause(100)) {
      assert.ok(isRunning() && Date.now() < deadline, `${command} did not start:\n${output}`);
      const found = await probe();
      if (found) return found;
    }
  }
  return { until, output: () => output };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a server with the arguments `argsFor(port)`, and waits until it answers. */
export async function startServer(t, command, argsFor, options) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const { until, output } = startProgram(t, command, argsFor(String(port)), options);
  await until(() => fetch(origin, { method: 'HEAD' }).catch(() => {}));
  return { origin, output };
}
