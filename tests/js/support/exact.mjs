// Arithmetic on bigints, for references that no rounding touches.
const BITS = 320n;
const ONE = 1n << BITS;

/** `numerator / denominator`, to a double's precision. */
export function ratio(numerator, denominator) {
  if (numerator === 0n) return 0;
  const shift = denominator.toString(2).length - numerator.toString(2).length + 70;
  return Number((numerator << BigInt(shift)) / denominator) * 2 ** -shift;
}

/** A double as a fixed-point number. It is between 2^-200 and 2^200 in size. */
const fixed = (x) => BigInt(x * 2 ** Number(BITS));

function arctanOfInverse(n) {
  let sum = 0n;
  for (let term = ONE / n, k = 1n; term; term /= -n * n, k += 2n) sum += term / k;
  return sum;
}

const PI = 16n * arctanOfInverse(5n) - 4n * arctanOfInverse(239n);

/** In fixed point, by their series. */
export function waves(x) {
  const angle = fixed(x) % (2n * PI);
  const sums = [0n, 0n];
  for (let term = ONE, k = 0; term; term = (term * angle) / ONE / BigInt(++k))
    sums[k % 2] += k % 4 < 2 ? term : -term;
  const [cos, sin] = sums;
  return { sin, cos, tan: (sin * ONE) / cos };
}

/** How many units in the last place a double is from a fixed-point number. */
export function ulpsFrom(value, exact) {
  const size = (n) => (n < 0n ? -n : n);
  return ratio(size(fixed(value) - exact), 1n << BigInt(size(exact).toString(2).length - 53));
}
