// Elements as NumPy prints them: all to one width, and floats with as few digits as identify them.
import { Dtype } from '../engine/abi.ts';
import { type Code, type Complex, type Element, isComplexDtype, partOf } from '../engine/dtypes.ts';
import { roundTo } from '../engine/element.ts';

const MAX_DECIMALS = 8;

// Where each float dtype runs out of digits, and so turns to exponents.
const LARGE: Partial<Record<Code, number>> = {
  [Dtype.bf16]: 1e3,
  [Dtype.fp16]: 1e3,
  [Dtype.fp32]: 1e6,
  [Dtype.fp64]: 1e8,
};

/** As `toExponential` or `toFixed`, but a tie goes to the even digit, as in NumPy, and not up. */
function rounded(size: number, decimals: number, isScientific: boolean): string {
  const write = (n: number) => (isScientific ? size.toExponential(n) : size.toFixed(n));
  const tie = /^(.*[02468])\.?50{59}(e.+)?$/.exec(write(decimals + 60));
  return tie ? tie[1] + (tie[2] ?? '') : write(decimals);
}

/** The shortest decimal that reads back as `value`. */
function shortest(value: number, dtype: Code): number {
  for (let decimals = 0; dtype !== Dtype.fp64 && decimals < 9; decimals++) {
    const text = rounded(value, decimals, true);
    if (roundTo(dtype, Number(text)) === value) return Number(text);
    // A power of two has twice the room above it, so the next decimal up may do instead.
    const [digits, exponent] = text.replace('.', '').split('e').map(Number);
    const above = Number(`${digits + 1}e${exponent - decimals}`);
    if (roundTo(dtype, above) === value) return above;
  }
  return value;
}

const signOf = (value: number) => (value < 0 || Object.is(value, -0) ? '-' : '');
const special = (value: number) => (Number.isNaN(value) ? 'nan' : `${signOf(value)}inf`);
const longest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length), 0);

/** Sign and whole digits, decimals, and the exponent if `isScientific`. */
function parts(value: number, dtype: Code, isScientific: boolean, decimals?: number): string[] {
  const size = Math.abs(value);
  const brief = shortest(size, dtype);
  const split = (text: string) => /^(\d+)\.?(\d*)(?:e(.+))?$/.exec(text)?.slice(1) ?? [];
  let [whole, fraction, exponent] = split(isScientific ? brief.toExponential() : String(brief));
  if (decimals !== undefined ? fraction.length !== decimals : fraction.length > MAX_DECIMALS) {
    [whole, fraction, exponent] = split(rounded(size, decimals ?? MAX_DECIMALS, isScientific));
    if (decimals === undefined) fraction = fraction.replace(/0+$/, '');
  }
  return [signOf(value) + whole, fraction, exponent ?? ''];
}

function formatFloats(values: number[], dtype: Code): string[] {
  const finite = values.filter(Number.isFinite);
  const sizes = finite.map(Math.abs).filter(Boolean);
  const most = sizes.reduce((a, b) => Math.max(a, b), 0);
  const least = sizes.reduce((a, b) => Math.min(a, b), Infinity);
  const isScientific =
    most >= (LARGE[dtype] as number) ||
    least < roundTo(dtype, 1e-4) ||
    roundTo(dtype, most / least) > 1000;
  const all = finite.map((value) => parts(value, dtype, isScientific));
  const [decimals, exponentWidth] = [1, 2].map((i) => longest(all.map((part) => part[i])));
  return values.map((value) => {
    if (!Number.isFinite(value)) return special(value);
    if (!isScientific) {
      const [whole, fraction] = parts(value, dtype, false);
      return `${whole}.${fraction.padEnd(decimals)}`;
    }
    const [whole, fraction, exponent] = parts(value, dtype, true, decimals);
    const digits = exponent.slice(1).padStart(Math.max(2, exponentWidth - 1), '0');
    return `${whole}.${fraction}e${exponent[0]}${digits}`;
  });
}

const withSign = (text: string) => (text[0] === '-' ? text : `+${text}`);

function aligned(texts: string[]): string[] {
  const width = longest(texts);
  return texts.map((text) => text.padStart(width));
}

function formatComplex(values: Complex[], dtype: Code): string[] {
  const format = (part: keyof Complex) =>
    formatFloats(
      values.map((value) => value[part]),
      dtype,
    );
  const ims = aligned(format('im').map(withSign));
  return aligned(format('re')).map((re, i) => re + ims[i].replace(/ *$/, 'j$&'));
}

export function formatValues(values: Element[], dtype: Code): string[] {
  if (isComplexDtype(dtype)) return formatComplex(values as Complex[], partOf(dtype));
  if (dtype === Dtype.bool) return values.map((value) => (value ? ' True' : 'False'));
  return aligned(dtype in LARGE ? formatFloats(values as number[], dtype) : values.map(String));
}

/** One value by itself, as Python prints a number. */
export function formatScalar(value: Element, dtype: Code): string {
  if (typeof value === 'object') {
    const [re, im] = [value.re, value.im].map((part) =>
      formatScalar(part, partOf(dtype)).replace(/\.0$/, ''),
    );
    return re === '0' ? `${im}j` : `(${re}${withSign(im)}j)`;
  }
  if (typeof value === 'bigint' || !(dtype in LARGE)) return formatValues([value], dtype)[0].trim();
  if (!Number.isFinite(value)) return special(value);
  const size = shortest(Math.abs(value), dtype);
  const large = dtype === Dtype.fp64 ? 1e16 : (LARGE[dtype] as number);
  const text =
    size && (Math.abs(value) < 1e-4 || Math.abs(value) >= large)
      ? size.toExponential().replace(/e(.)(\d)$/, (_, sign, digit) => `e${sign}0${digit}`)
      : `${size}${Number.isInteger(size) ? '.0' : ''}`;
  return signOf(value) + text;
}
