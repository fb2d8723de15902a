// A graph as a list of steps on numbered slots, each of which is freed after its last use.
import { scope } from '../../core.ts';
import {
  type Context,
  capturesOf,
  type Datum,
  type Graph,
  type Node,
  readsOf,
  subgraphsOf,
  type Value,
} from '../graph/graph.ts';
import { isRepeatable } from '../operators/index.ts';
import { invalid } from '../refuse.ts';
import { dispose, twinOf } from '../values.ts';
import { contextOf, execute } from './execute.ts';
import { isMeasure, Memo } from './memo.ts';

type Frame = (Datum | undefined)[];

/** Is told the time of each node that has run. That of a node with graphs includes theirs. */
export type Clock = (node: Node, ms: number) => void;

interface Step {
  readonly node: Node;
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly frees: number[];
  readonly context: Context;
  readonly memo: Memo | undefined;
  readonly inner: ReadonlyMap<Graph, Program>;
}

/** The slot of whatever is left out. */
const NOTHING = 0;

const NO_PROGRAMS: Step['inner'] = new Map();

export class Program {
  readonly #slots = new Map<Value | undefined, number>([[undefined, NOTHING]]);
  readonly #steps: Step[];
  readonly #inputs: number[];
  readonly #outputs: number[];
  readonly #captures: Value[];

  /** `measures` has the values that depend only on shapes. It grows as they are found. */
  constructor(graph: Graph, measures = new Set<Value | undefined>()) {
    this.#captures = capturesOf(graph);
    this.#inputs = this.#slotsOf([...this.#captures, ...graph.inputs]);
    this.#steps = graph.nodes.map((node) => this.#stepOf(node, measures));
    this.#outputs = this.#slotsOf(graph.outputs);
    const lastUses = new Map<number, Step>();
    for (const step of this.#steps)
      for (const slot of [...step.outputs, ...this.#slotsOf(readsOf(step.node))])
        lastUses.set(slot, step);
    for (const slot of [NOTHING, ...this.#inputs, ...this.#outputs]) lastUses.delete(slot);
    for (const [slot, step] of lastUses) step.frees.push(slot);
  }

  #slotsOf(values: readonly (Value | undefined)[]): number[] {
    return values.map((value) => {
      if (!this.#slots.has(value)) this.#slots.set(value, this.#slots.size);
      return this.#slots.get(value) as number;
    });
  }

  #stepOf(node: Node, measures: Set<Value | undefined>): Step {
    const isKnown = (value: Value | undefined) => !value || !!value.constant || measures.has(value);
    const isMemo =
      node.outputs.length === 1 &&
      (isMeasure(node) || (isRepeatable(node) && node.inputs.every(isKnown)));
    if (isMemo) measures.add(node.outputs[0]);
    const outputs = this.#slotsOf(node.outputs);
    const frees: number[] = [];
    const programs = subgraphsOf(node).map(
      (graph) => [graph, new Program(graph, measures)] as const,
    );
    return {
      node,
      inputs: this.#slotsOf(node.inputs),
      outputs,
      frees,
      context: { ...contextOf(node), isUsed: (i) => !frees.includes(outputs[i]) },
      memo: isMemo ? new Memo(node) : undefined,
      inner: programs.length ? new Map(programs) : NO_PROGRAMS,
    };
  }

  #contextIn(frame: Frame, { context, inner }: Step, clock?: Clock): Context {
    if (!inner.size) return context;
    const outer = (value: Value) => frame[this.#slots.get(value) as number];
    return {
      ...context,
      call: (graph, args) => (inner.get(graph) as Program).run(args, outer, clock),
    };
  }

  /** `outer` gives the values of the graphs around this one. The caller owns the results. */
  run(args: readonly Datum[], outer: (value: Value) => Datum | undefined, clock?: Clock): Datum[] {
    const count = this.#inputs.length - this.#captures.length;
    if (args.length !== count) invalid(`a graph of ${count} inputs is given ${args.length}`);
    const frame: Frame = new Array(this.#slots.size);
    const given = [...this.#captures.map((value) => value.constant ?? outer(value)), ...args];
    for (let i = 0; i < given.length; i++) frame[this.#inputs[i]] = given[i];
    // The slots whose tensors are this run's to free, unlike those that a memo keeps.
    const isOwned = new Uint8Array(frame.length);
    return scope(() => {
      for (const step of this.#steps) {
        const { node, outputs, memo } = step;
        const inputs = step.inputs.map((slot) => frame[slot]);
        if (memo?.holds(inputs)) {
          frame[outputs[0]] = memo.result;
        } else {
          const start = clock ? performance.now() : 0;
          const results = execute(node, inputs, this.#contextIn(frame, step, clock));
          const isKept = memo?.offer(inputs, results[0]);
          for (let i = 0; i < outputs.length; i++) {
            frame[outputs[i]] = isKept ? memo?.result : results[i];
            isOwned[outputs[i]] = +!isKept;
          }
          clock?.(node, performance.now() - start);
        }
        for (const slot of step.frees) if (isOwned[slot]) dispose(frame[slot]);
      }
      return this.#outputs.map((slot) => twinOf(frame[slot] as Datum));
    });
  }

  dispose(): void {
    for (const { memo, inner } of this.#steps) {
      memo?.result?.dispose();
      for (const program of inner.values()) program.dispose();
    }
  }
}
