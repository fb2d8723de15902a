// By way of the root, so that it holds from a bundle in `build/demo/` too.
const DIGITS = new URL('../../../examples/data/digits.json', import.meta.url);

/** The payloads of the handwritten digits, as `{ images, labels }`. */
export async function fetchDigits(signal) {
  const response = await fetch(DIGITS, { signal });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}
