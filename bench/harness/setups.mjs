/**
 * Turns a row of an adapter's op table into named set-ups. The row is one call, or an object of
 * named alternatives; `prepare(call, inputs)` makes a runnable case of each.
 */
export function setupsFor(ops, { op }, prepare) {
  const entry = ops[op];
  if (!entry) throw new Error(`no ${op}`);
  const calls = typeof entry === 'function' ? { '': entry } : entry;
  return Object.fromEntries(
    Object.entries(calls).map(([name, call]) => [name, (inputs) => prepare(call, inputs)]),
  );
}

/** Gives each set-up in every one of several modes, such as eager and compiled. */
export function inEachMode(modes, setupsIn) {
  return Object.fromEntries(
    modes.flatMap((mode) =>
      Object.entries(setupsIn(mode)).map(([name, setup]) => [
        name ? `${mode}, ${name}` : mode,
        setup,
      ]),
    ),
  );
}

export function dtypeIn(dtypes, dtype) {
  if (!dtypes[dtype]) throw new Error(`no ${dtype}`);
  return dtypes[dtype];
}

/** Binds the operands without a spread, which would show in calls of under a microsecond. */
export function bind(call, operands) {
  const [a, b, c] = operands;
  return operands.length <= 3 ? () => call(a, b, c) : () => call(...operands);
}

export const fields = (object, ...names) => names.map((name) => object[name]);

/** `step` and `read` for a call that gives a list of arrays. */
export function inParts(compute, valuesOf) {
  function free(parts) {
    for (const part of parts) part.dispose();
  }
  return {
    step: () => free(compute()),
    read() {
      const parts = compute();
      const values = parts.map(valuesOf);
      free(parts);
      return values;
    },
  };
}
