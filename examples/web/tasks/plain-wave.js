/**
 * One step of a wave on n × n Float32Arrays. The new heights overwrite `before`, so nothing is
 * allocated. It reads memory in order, and carries a row's neighbours along in variables.
 */
export function plainStep(now, before, n, momentum) {
  for (let row = 1; row < n - 1; row++) {
    const end = row * n + n - 1;
    let left = now[row * n];
    let middle = now[row * n + 1];
    for (let i = row * n + 1; i < end; i++) {
      const right = now[i + 1];
      const around = now[i - n] + now[i + n] + left + right;
      before[i] = around * 0.25 + (middle - before[i]) * momentum;
      left = middle;
      middle = right;
    }
  }
}
