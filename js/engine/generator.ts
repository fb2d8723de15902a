// The one random generator. Its state lives here, so that it outlasts an instance of the engine.
import { packRng, Status } from './abi.ts';
import { compute } from './call.ts';
import { integers } from './frame.ts';
import { heapWords } from './runtime.ts';
import type { View } from './view.ts';

/** A `syn_rng`, as 32-bit words. */
let state: number[] | undefined;

const startFrom = (low: number, high: number) => packRng({ seed: [low, high], position: [0, 0] });

export function seedGenerator(seed: bigint): void {
  state = startFrom(Number(BigInt.asIntN(32, seed)), Number(BigInt.asIntN(32, seed >> 32n)));
}

/** As `compute`, for an op that draws from the generator. */
export function draw(op: string, invoke: (rng: number, result: number) => number): View {
  return compute(op, (result) => {
    state ??= startFrom(Math.random() * 2 ** 32, Math.random() * 2 ** 32);
    const rng = integers(state);
    const status = invoke(rng, result);
    if (status === Status.ok) state = state.map((_, i) => heapWords[(rng >>> 2) + i]);
    return status;
  });
}
