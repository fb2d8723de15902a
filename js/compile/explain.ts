// A plan as text.
import { show } from '../core.ts';
import { bytesOf } from './graph.ts';
import type { Step } from './passes/group.ts';
import { loadsOf, type Plan } from './plan.ts';

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function groupText(step: Step): string {
  const counts = new Map<string, number>();
  for (const { op } of step.nodes) counts.set(op.name, (counts.get(op.name) ?? 0) + 1);
  const names = [...counts].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
  const traffic = `${counted(loadsOf(step).length, 'load')}, ${counted(step.stores.size, 'store')}`;
  return `group over ${show(step.shape)}: ${names.join(', ')} (${traffic})`;
}

/** The most bytes that the intermediate results take at once. */
function intermediateBytes({ actions }: Plan): number {
  const freed = new Set(actions.flatMap(({ frees }) => frees));
  let [alive, most] = [0, 0];
  for (const { call, run, frees } of actions) {
    const made = run?.ports.filter(({ isNew }) => isNew) ?? (call?.writes ? [] : call?.outs) ?? [];
    for (const { buffer } of made) if (freed.has(buffer)) alive += bytesOf(buffer.layout);
    most = Math.max(most, alive + (run?.blockBytes ?? 0));
    for (const { layout } of frees) alive -= bytesOf(layout);
  }
  return most;
}

export function describePlan(traces: number, plan?: Plan, whyUnfused?: string): string {
  if (!plan) return `${counted(traces, 'trace')}; call the function first`;
  const groups = plan.actions.flatMap(({ run }) => run?.groups ?? []).length;
  const fusion = whyUnfused ? `unfused, as ${whyUnfused}` : counted(groups, 'fused group');
  return [
    `${counted(traces, 'trace')}; ${fusion}; ${intermediateBytes(plan)} bytes of intermediate results`,
    ...plan.actions.flatMap(({ call, run }) => run?.groups.map(groupText) ?? `op ${call?.op.name}`),
  ].join('\n');
}
