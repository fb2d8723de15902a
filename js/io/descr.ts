// The names that an npy header may give to a dtype: all that `numpy.dtype` takes.
import { show } from '../core.ts';
import type { DType } from '../engine/dtypes.ts';

// Each dtype's label, its one-letter codes and its names. C's `long` has 64 bits, as on Linux.
const SPELLINGS: [DType, string, string, string][] = [
  ['bool', 'b1', '?', 'bool bool_'],
  ['int8', 'i1', 'b', 'int8 byte'],
  ['int16', 'i2', 'h', 'int16 short'],
  ['int32', 'i4', 'i', 'int32 intc'],
  ['int64', 'i8', 'lqnp', 'int64 int int_ intp long longlong'],
  ['uint8', 'u1', 'B', 'uint8 ubyte'],
  ['uint16', 'u2', 'H', 'uint16 ushort'],
  ['uint32', 'u4', 'I', 'uint32 uintc'],
  ['uint64', 'u8', 'LQNP', 'uint64 uint uintp ulong ulonglong'],
  ['fp16', 'f2', 'e', 'float16 half'],
  ['fp32', 'f4', 'f', 'float32 single'],
  ['fp64', 'f8', 'd', 'float64 float double'],
  ['complex64', 'c8', 'F', 'complex64 csingle'],
  ['complex128', 'c16', 'D', 'complex128 complex cdouble'],
];

/** Each dtype, by the label that NumPy writes. */
export const LABELS = new Map(SPELLINGS.map(([dtype, label]) => [label, dtype]));

const ELEMENTS = new Map(
  SPELLINGS.flatMap(([dtype, label, codes, names]) =>
    [label, ...codes, ...names.split(' ')].map(
      (spelling) => [spelling, { dtype, width: Number(label.slice(1)) }] as const,
    ),
  ),
);

const FOREIGN: [RegExp, string][] = [
  [/^(O|object)/, 'pickled Python objects, which are never evaluated; save a numeric array'],
  [
    /^(c(24|32)|G|clongdouble|complex(192|256))$/,
    "complex long doubles; convert with astype('complex128') before saving",
  ],
  [/^[fV]1$/, "8-bit floats or raw bytes; convert with astype('float16') before saving"],
  [
    /^V2$/,
    "raw 2-byte items, which is how NumPy saves bfloat16; use safetensors, or astype('float32')",
  ],
  [
    /^(f1[26]|g|longdouble|float(96|128))$/,
    "long doubles; convert with astype('float64') before saving",
  ],
  [/^([SUa]|c$|str|bytes|unicode)/, 'text; save a numeric array'],
  [/^([Mm]|datetime|timedelta)/, "dates or durations; convert with astype('int64') before saving"],
  [/^/, 'an unknown type; save a plain numeric array'],
];

export interface Element {
  dtype: DType;
  width: number;
  isBigEndian: boolean;
}

/** The element that `descr` names, or why it is none of ours. */
export function parseDescr(descr: string): Element | string {
  // A subarray of one element is that element, and a width is read as C's `strtol` reads it.
  const spelling = descr
    .replace(/^([<>|=]?)(?:1|\((?:1, *)*1?\)) */, '$1')
    .replace(/^[<>|=]/, '')
    .replace(/^([biufc])\s*\+?0*(?=1?\d$)/, '$1');
  const element = ELEMENTS.get(spelling);
  if (element) return { ...element, isBigEndian: descr.includes('>') };
  return `dtype ${show(descr)} holds ${FOREIGN.find(([kind]) => kind.test(spelling))?.[1]}`;
}
