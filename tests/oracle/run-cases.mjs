// Runs the cases that generate.py writes. Imports nothing, so that any host can run it.

const ARRAYS = {
  fp64: Float64Array,
  fp32: Float32Array,
  fp16: Float32Array,
  bf16: Float32Array,
  int4: Int8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const partsOf = (dtype) => (dtype.startsWith('complex') ? 2 : 1);
const widthOf = (dtype) =>
  /^(fp|bf)16$/.test(dtype) ? 2 : partsOf(dtype) * ARRAYS[dtype].BYTES_PER_ELEMENT;
const isRecord = (value) => typeof value === 'object' && value !== null;
const show = (value) => (Object.is(value, -0) ? '-0' : String(value));

/** An argument from its JSON. Each tensor is added to `operands`. */
function decode(Tensor, json, operands) {
  if (!isRecord(json)) return json;
  if (Array.isArray(json)) return json.map((item) => decode(Tensor, item, operands));
  if (json.$ === 'number') return Number(json.text);
  if (json.$ === 'bigint') return BigInt(json.text);
  if (json.$ === 'bytes') return bytesOf(json.data);
  if (json.$ !== 'operand') {
    const entries = Object.entries(json);
    return Object.fromEntries(entries.map(([key, item]) => [key, decode(Tensor, item, operands)]));
  }
  const bytes = bytesOf(json.data);
  const storage = Tensor.fromBytes(bytes, [bytes.length / widthOf(json.dtype)], json.dtype);
  // Reading `data` moves the storage out of the engine's heap, which ops reach by another path.
  if (json.exposed) void storage.data;
  const tensor = storage.asStrided(json.shape, json.strides, json.offset);
  operands.push({ json, storage, tensor, before: storage.toTypedArray() });
  return tensor;
}

function valuesDiffer(values, want) {
  const read = (Class, base64) => new Class(bytesOf(base64).buffer);
  const isExact = 'data' in want;
  const low = isExact ? read(ARRAYS[want.dtype], want.data) : read(Float64Array, want.low);
  const high = isExact ? low : read(Float64Array, want.high);
  if (!(values instanceof ARRAYS[want.dtype])) return `got a ${values?.constructor.name}`;
  if (values.length !== low.length) return `got ${values.length} elements, not ${low.length}`;
  for (const [i, value] of values.entries()) {
    const isPoint = Object.is(low[i], high[i]);
    if (isPoint ? Object.is(value, low[i]) : value >= low[i] && value <= high[i]) continue;
    const range = isPoint ? show(low[i]) : `${show(low[i])} to ${show(high[i])}`;
    const place = partsOf(want.dtype) > 1 ? `${i >> 1}.${i & 1 ? 'im' : 're'}` : i;
    return `element ${place} is ${show(value)}, not ${range}`;
  }
}

/** Says how `got` differs from the JSON `want`, if it does. */
function differs(Tensor, got, want) {
  if (want?.$ === 'result') {
    if (!(got instanceof Tensor)) return valuesDiffer(got, want);
    const [kind, wanted] = [got, want].map(({ dtype, shape }) => `${dtype}[${shape}]`);
    return kind === wanted ? valuesDiffer(got.toTypedArray(), want) : `got ${kind}, not ${wanted}`;
  }
  const wanted = want?.$ ? decode(Tensor, want) : want;
  if (!isRecord(wanted) || !isRecord(got)) {
    return Object.is(got ?? null, wanted) ? undefined : `got ${show(got)}, not ${show(wanted)}`;
  }
  const keys = Object.keys(wanted);
  if (`${Object.keys(got)}` !== `${keys}`) return `got keys ${Object.keys(got)}, not ${keys}`;
  for (const key of keys) {
    const difference = differs(Tensor, got[key], wanted[key]);
    if (difference) return `at ${key}: ${difference}`;
  }
}

/** The argument that the call may write to. */
function targetOf(op, args) {
  return ['assign', 'fill', 'set', 'np.indexPut'].includes(op) ? args[0] : args.at(-1)?.out;
}

function invoke(library, op, args) {
  const [owner, name] = op.split('.');
  if (name) return library[owner][name](...args);
  const [receiver, ...rest] = args;
  if (op === 'iterator') return [...receiver];
  const member = receiver[op];
  const got = typeof member === 'function' ? member.apply(receiver, rest) : member;
  return op === 'set' ? receiver : got;
}

/** Whether storage changed, apart from the elements of the tensor `target`. */
function hasChanged({ json, storage, tensor, before }, target) {
  let own = tensor === target ? [json.offset] : [];
  for (const [axis, size] of json.shape.entries()) {
    own = own.flatMap((at) => Array.from({ length: size }, (_, i) => at + i * json.strides[axis]));
  }
  const written = new Set(own);
  const isOther = (i) => !written.has(Math.floor(i / partsOf(json.dtype)));
  return storage.toTypedArray().some((value, i) => !Object.is(value, before[i]) && isOther(i));
}

function problemOf(library, { op, args: json, want, error: codes }) {
  const operands = [];
  const args = decode(library.Tensor, json, operands);
  const target = codes ? undefined : targetOf(op, args);
  try {
    const got = invoke(library, op, args);
    if (codes) return `gave a result, not a ${codes.join(' or ')} error`;
    if (target && got !== target) return 'did not return the tensor that it wrote to';
    const difference = differs(library.Tensor, got, want);
    if (difference) return difference;
  } catch (error) {
    const isExpected = error instanceof library.TensorError && codes?.includes(error.code);
    if (
      isExpected &&
      /^(np|linalg|fft)\./.test(op) &&
      !error.message.startsWith(`${op.split('.')[1]}: `)
    )
      return `threw in another name: ${error.message}`;
    if (!isExpected) return `threw ${error.code ?? error.name}: ${error.message}`;
  }
  if (operands.some((operand) => hasChanged(operand, target))) return 'changed other elements';
}

function describe(args) {
  const brief = (_, value) => {
    if (value?.$ === 'operand') return `${value.dtype}[${value.shape}] by [${value.strides}]`;
    if (value?.$ === 'bigint') return `${value.text}n`;
    return value?.$ ? (value.text ?? value.$) : value;
  };
  return JSON.stringify(args, brief).replaceAll('"', '').slice(1, -1);
}

/**
 * @param library The package's exports.
 * @param cases Any part of the parsed JSON.
 * @returns {{ index: number, op: string, message: string }[]} One entry for each case that failed.
 */
export function runCases(library, cases) {
  const failures = [];
  for (const [index, item] of cases.entries()) {
    const problem = library.scope(() => problemOf(library, item));
    const { op, args } = item;
    if (problem) failures.push({ index, op, message: `${op}(${describe(args)}): ${problem}` });
  }
  return failures;
}
