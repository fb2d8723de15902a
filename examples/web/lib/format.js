/** Every digit before the point, and after it as many as make `digits` significant ones. */
export function formatNumber(value, digits = 5) {
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return value.toLocaleString('en');
  const isExtreme = Math.abs(value) < 1e-4 || Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (isExtreme) return value.toExponential(digits - 1).replace(/\.?0+e/, 'e');
  return value.toLocaleString('en', {
    maximumSignificantDigits: digits,
    maximumFractionDigits: 0,
    roundingPriority: 'morePrecision',
  });
}

export function formatBytes(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${formatNumber(bytes / 1e3, 3)} kB` : `${formatNumber(bytes / 1e6, 3)} MB`;
}
