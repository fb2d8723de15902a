// Writes a binary as the text that js/platform/packed-text.ts reads.
//
// The packed part is its 64 digits, and then bits, six to a digit and the lowest first:
// - 3 bits: the logarithm of the number of Huffman tables for symbols;
// - for each byte, the table of the symbol that follows it;
// - each table, and one more for distances: for each symbol a 0, or a 1 and its code's length;
// - the symbols. One below 256 is a byte. Any other is the bucket of a copy's length, and then come
//   the rest of that length, and the distance likewise. A distance of 0 repeats the last.
import fs from 'node:fs';
import { fromRoot } from './project.mjs';

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const [SYMBOLS, LONGEST_CODE, SHORTEST_COPY, LONGEST_COPY] = [320, 11, 2, 2 ** 16];
const [CANDIDATES, EVERY_LENGTH_UP_TO, ROUNDS] = [200, 32, 3];

/** A number is a bucket, which fixes its three highest bits, and so many more bits. */
const extraBits = (value) => (value < 8 ? 0 : 29 - Math.clz32(value));
const bucketOf = (value) => 4 * extraBits(value) + (value >> extraBits(value));

function matchLength(bytes, at, distance) {
  const limit = Math.min(LONGEST_COPY, bytes.length - at);
  let length = 0;
  while (length < limit && bytes[at + length] === bytes[at + length - distance]) length++;
  return length;
}

/** For each place, the nearest repeat of each length that is longer than all nearer ones. */
function findRepeats(bytes) {
  const [latest, earlier] = [new Map(), new Int32Array(bytes.length)];
  let inherited = [0, 0];
  return Array.from(bytes, (byte, at) => {
    const key = byte | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);
    earlier[at] = latest.get(key) ?? -1;
    latest.set(key, at);
    // Searching again inside a long repeat would take quadratic time.
    const repeats = inherited[0] > 256 ? [[inherited[0] - 1, inherited[1]]] : [];
    let best = repeats[0]?.[0] ?? 2;
    for (
      let from = earlier[at], left = CANDIDATES;
      from >= 0 && left-- && best < 256;
      from = earlier[from]
    ) {
      if (bytes[from + best] !== bytes[at + best]) continue;
      const length = matchLength(bytes, at, at - from);
      if (length > best) repeats.push([length, at - from]);
      best = Math.max(best, length);
    }
    inherited = repeats.at(-1) ?? [0, 0];
    return repeats;
  });
}

/** The cheapest list of `{ at, length, distance }` at the given prices. A byte has length 1. */
function parse(bytes, repeats, { tableAfter, prices }) {
  const cost = new Float64Array(bytes.length + 1).fill(Infinity, 1);
  const [lengths, distances, lastDistance] = [0, 0, 0].map(() => new Int32Array(bytes.length + 1));
  function offer(at, length, distance, price) {
    if (cost[at] + price >= cost[at + length]) return;
    cost[at + length] = cost[at] + price;
    lengths[at + length] = length;
    distances[at + length] = distance;
    lastDistance[at + length] = distance || lastDistance[at];
  }
  function offerCopies(at, own, shortest, longest, distance) {
    const base = prices.at(-1)[bucketOf(distance)] + extraBits(distance);
    for (let length = shortest; length <= longest; length++) {
      if (length > EVERY_LENGTH_UP_TO) length = longest;
      const rest = length - SHORTEST_COPY;
      offer(at, length, distance, base + own[256 + bucketOf(rest)] + extraBits(rest));
    }
  }
  for (let at = 0; at < bytes.length; at++) {
    const own = prices[tableAfter[bytes[at - 1] ?? 0]];
    offer(at, 1, 0, own[bytes[at]]);
    if (lastDistance[at] && !(repeats[at][0]?.[0] > 256))
      offerCopies(at, own, SHORTEST_COPY, matchLength(bytes, at, lastDistance[at]), 0);
    let shortest = 3;
    for (const [length, distance] of repeats[at]) {
      offerCopies(at, own, shortest, length, distance);
      shortest = length + 1;
    }
  }
  const tokens = [];
  for (let end = bytes.length; end > 0; end -= lengths[end])
    tokens.push({ at: end - lengths[end], length: lengths[end], distance: distances[end] });
  return tokens.reverse();
}

const symbolOf = (bytes, { at, length }) =>
  length === 1 ? bytes[at] : 256 + bucketOf(length - SHORTEST_COPY);
const newCounts = (rows) => Array.from({ length: rows }, () => new Float64Array(SYMBOLS));
const sum = (values) => values.reduce((a, b) => a + b, 0);

function pricesOf(counts) {
  const total = sum(counts) + 1;
  return counts.map((count) => Math.log2(total / (count + 0.1)));
}

/** Counts the symbols, and shares the tables out among the bytes before them by k-means. */
function fit(bytes, tokens, tables) {
  const [after, [ofDistances]] = [newCounts(256), newCounts(1)];
  for (const token of tokens) {
    after[bytes[token.at - 1] ?? 0][symbolOf(bytes, token)]++;
    if (token.length > 1) ofDistances[bucketOf(token.distance)]++;
  }
  const byUse = [...after.keys()].sort((a, b) => sum(after[b]) - sum(after[a]));
  let tableAfter = after.map((_, byte) => Math.min(byUse.indexOf(byte), tables - 1));
  for (let round = 0; ; round++) {
    const counts = newCounts(tables);
    for (const [byte, own] of after.entries())
      for (let symbol = 0; symbol < SYMBOLS; symbol++)
        counts[tableAfter[byte]][symbol] += own[symbol];
    const prices = counts.map(pricesOf);
    if (round === 8)
      return {
        tableAfter,
        counts: [...counts, ofDistances],
        prices: [...prices, pricesOf(ofDistances)],
      };
    tableAfter = after.map((own) => {
      const costs = prices.map((table) =>
        own.reduce((total, count, symbol) => total + count * table[symbol], 0),
      );
      return costs.indexOf(Math.min(...costs));
    });
  }
}

/** Huffman's lengths. Rare symbols count for more, until no code is too long. */
function codeLengths(counts, floor = 1) {
  const lengths = new Uint8Array(SYMBOLS);
  const trees = [...counts.keys()]
    .filter((symbol) => counts[symbol])
    .map((symbol) => ({ weight: Math.max(counts[symbol], floor), symbols: [symbol] }));
  if (trees.length === 1) lengths[trees[0].symbols[0]] = 1;
  while (trees.length > 1) {
    const [a, b] = trees.sort((a, b) => b.weight - a.weight).splice(-2);
    const symbols = [...a.symbols, ...b.symbols];
    for (const symbol of symbols) lengths[symbol]++;
    trees.push({ weight: a.weight + b.weight, symbols });
  }
  return Math.max(...lengths) > LONGEST_CODE ? codeLengths(counts, floor * 1.5) : lengths;
}

/** Each symbol's canonical code, as text in the order in which its bits are read. */
function codesOf(lengths) {
  const codes = [];
  for (let length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2)
    for (const [symbol, own] of lengths.entries())
      if (own === length) codes[symbol] = (code++).toString(2).padStart(length, '0');
  return codes;
}

const bitsOf = (value, count) => Array.from({ length: count }, (_, i) => (value >> i) & 1).join('');

function encode(bytes, tokens, { tableAfter, counts }, contextBits) {
  const lengths = counts.map((own) => codeLengths(own));
  const codes = lengths.map(codesOf);
  const bits = [bitsOf(contextBits, 3), ...tableAfter.map((table) => bitsOf(table, contextBits))];
  for (const own of lengths)
    for (const length of own) bits.push(length ? `1${bitsOf(length, 4)}` : '0');
  for (const token of tokens) {
    const { at, length, distance } = token;
    bits.push(codes[tableAfter[bytes[at - 1] ?? 0]][symbolOf(bytes, token)]);
    if (length === 1) continue;
    bits.push(bitsOf(length - SHORTEST_COPY, extraBits(length - SHORTEST_COPY)));
    bits.push(codes.at(-1)[bucketOf(distance)], bitsOf(distance, extraBits(distance)));
  }
  return bits
    .join('')
    .replace(/.{1,6}/g, (six) => DIGITS[Number.parseInt([...six].reverse().join(''), 2)]);
}

export function packText(bytes) {
  // A table takes about 150 bytes, which a small binary does not repay.
  const contextBits = Math.max(0, Math.min(4, Math.floor(Math.log2(bytes.length / 5000))));
  const repeats = findRepeats(bytes);
  let model = { tableAfter: Array(256).fill(0), prices: newCounts(2).map((flat) => flat.fill(6)) };
  let tokens;
  for (let round = 0; round < ROUNDS; round++) {
    tokens = parse(bytes, repeats, model);
    model = fit(bytes, tokens, 2 ** contextBits);
  }
  const unpacker = fs.readFileSync(fromRoot('js/wasm/unpack.wasm'), 'base64');
  return [unpacker, bytes.length, DIGITS + encode(bytes, tokens, model, contextBits)].join();
}
