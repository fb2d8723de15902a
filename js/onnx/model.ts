/// <reference lib="esnext.disposable" preserve="true" />

import {
  beginStep,
  endStep,
  fail,
  limitArguments,
  optionsOf,
  scope,
  show,
  Tensor,
  viewOf,
} from '../core.ts';
import {
  capturesOf,
  type Datum,
  type Graph,
  neededFor,
  type Value,
  type ValueType,
} from './graph/graph.ts';
import { placed } from './refuse.ts';
import { argumentsFor, detached } from './run/feeds.ts';
import { type Clock, Program } from './run/program.ts';

export interface ValueInfo extends ValueType {
  readonly name: string;
}

/** Tensors by name. A sequence is an array, and an empty optional is `null`. */
export type Feeds =
  Readonly<Record<string, Tensor | readonly Tensor[] | null>> | ReadonlyMap<string, Tensor>;

export interface RunOptions {
  /** The names of the outputs to compute. The default is all. */
  outputs?: readonly string[];
}

export interface NodeTime {
  name: string;
  /** Its operator, or that of the nodes which were fused into it. */
  op: string;
  ms: number;
}

interface Plan {
  readonly program: Program;
  readonly needed: ReadonlySet<Value>;
}

/** How many choices of outputs keep their plan. */
const MOST_PLANS = 16;

// Safari lacks the symbol, and there compilers of `using` look for the registered one.
const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

export const infoOf = ({ name, type }: Value): ValueInfo =>
  Object.freeze({ name, dtype: undefined, shape: undefined, ...type });

/** An ONNX model, ready to run. Like a tensor, it needs no disposing. */
export class Model {
  /** What `run` takes. */
  readonly inputs: readonly ValueInfo[];
  /** What `run` gives. */
  readonly outputs: readonly ValueInfo[];
  /** @internal A property, so that a `scope` that returns this keeps them. The first only marks its life. */
  declare readonly weights: readonly Tensor[];
  readonly #graph: Graph;
  readonly #plans = new Map<string, Plan>();

  /** @internal `outputs` are as the file names them, since rewriting may replace their values. */
  constructor(graph: Graph, outputs: readonly ValueInfo[], weights: readonly Tensor[]) {
    if (!Array.isArray(weights)) fail('argument', 'Model', 'make one with readModel or loadModel');
    this.#graph = graph;
    this.inputs = Object.freeze(graph.inputs.map(infoOf));
    this.outputs = Object.freeze(outputs);
    Object.defineProperty(this, 'weights', { value: [Tensor.zeros([0]), ...weights] });
  }

  #planFor(op: string, names: readonly string[]): Plan {
    const places = names.map((name) => {
      const place = this.outputs.findIndex((output) => output.name === name);
      if (place >= 0) return place;
      const all = this.outputs.map((output) => `'${output.name}'`).join(', ');
      return fail('argument', op, `the model has no output ${show(name)}; the outputs are ${all}`);
    });
    const known = this.#plans.get(`${places}`);
    if (known) return known;
    if (this.#plans.size === MOST_PLANS) this.#forgetPlans();
    const outputs = places.map((place) => this.#graph.outputs[place]);
    const nodes = neededFor(this.#graph.nodes, outputs);
    const plan = {
      program: new Program({ inputs: this.#graph.inputs, nodes, outputs }),
      needed: new Set(capturesOf({ inputs: [], nodes, outputs })),
    };
    this.#plans.set(`${places}`, plan);
    return plan;
  }

  #forgetPlans(): void {
    for (const { program } of this.#plans.values()) program.dispose();
    this.#plans.clear();
  }

  #run(op: string, feeds: unknown, options: unknown, clock?: Clock): Record<string, Datum> {
    const { outputs: names = this.outputs.map(({ name }) => name) } = optionsOf(op, options, [
      'outputs',
    ]);
    if (!Array.isArray(names))
      fail('argument', op, `outputs must be an array of names, not ${show(names)}`);
    try {
      viewOf(op, this.weights[0]);
    } catch (cause) {
      fail('disposed', op, 'the model was disposed; keep() it or return it from its scope', cause);
    }
    const { program, needed } = this.#planFor(op, names);
    return scope(() => {
      const args = argumentsFor(op, this.#graph.inputs, needed, feeds);
      const start = beginStep(op);
      try {
        const results = program.run(args, () => undefined, clock);
        return Object.fromEntries(names.map((name, i) => [name, detached(results[i])]));
      } catch (cause) {
        throw placed(op, cause);
      } finally {
        endStep(start);
      }
    });
  }

  /**
   * The outputs by name. An integer feed of another width is converted if it fits. For a model that gives
   * sequences or optionals, `Outputs` names the result.
   */
  run<Outputs = Record<string, Tensor>>(feeds: Feeds, options?: RunOptions): Outputs {
    limitArguments('run', 2, arguments);
    return this.#run('run', feeds, options) as Outputs;
  }

  /** Runs the model, and gives the time of each node that had to run, in order. */
  profile(feeds: Feeds, options?: RunOptions): NodeTime[] {
    limitArguments('profile', 2, arguments);
    const times = new Map<unknown, NodeTime>();
    // A node with graphs is told of after theirs, and is left with only its own time.
    let last = performance.now();
    const clock: Clock = (node, ms) => {
      const now = performance.now();
      const time = times.get(node) ?? { name: node.name, op: node.op, ms: 0 };
      time.ms += Math.min(ms, now - last);
      last = now;
      times.set(node, time);
    };
    scope(() => void this.#run('profile', feeds, options, clock));
    return [...times.values()];
  }

  /** Lets it outlive every `scope`. */
  keep(): this {
    limitArguments('keep', 0, arguments);
    for (const weight of this.weights) weight.keep();
    return this;
  }

  /** Frees its weights at once. */
  dispose(): void {
    limitArguments('dispose', 0, arguments);
    this.#forgetPlans();
    for (const weight of this.weights) weight.dispose();
  }

  /** For `using`. */
  [dispose](): void {
    this.dispose();
  }
}

// The bundler renames classes, and users see this name.
Object.defineProperty(Model, 'name', { value: 'Model' });
