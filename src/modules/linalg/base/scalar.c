#include "modules/linalg/base/scalar.h"

double syn_safe_hypot(double a, double b) {
  a = fabs(a), b = fabs(b);
  if (a == 0 || b == 0) return a + b;
  const double larger = a > b ? a : b;
  const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  a *= scale, b *= scale;
  return sqrt(a * a + b * b) / scale;
}

// Smith's method.
syn_scalar syn_scalar_div(syn_scalar a, syn_scalar b) {
  if (b.im == 0) return (syn_scalar){a.re / b.re, a.im / b.re};
  if (syn_scalar_abs1(a) > 0x1p1022 || syn_scalar_abs1(b) > 0x1p1022)
    a = syn_scalar_times(a, 0.5), b = syn_scalar_times(b, 0.5);
  if (fabs(b.re) < fabs(b.im)) a = (syn_scalar){a.im, -a.re}, b = (syn_scalar){b.im, -b.re};
  const double ratio = b.im / b.re, divisor = b.re + b.im * ratio;
  return (syn_scalar){(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor};
}

syn_scalar syn_scalar_load(const void *element, syn_dtype dtype) {
  const float *singles = element;
  const double *doubles = element;
  if (syn_is_single(dtype)) return (syn_scalar){singles[0], dtype == SYN_FP32 ? 0 : singles[1]};
  return (syn_scalar){doubles[0], dtype == SYN_FP64 ? 0 : doubles[1]};
}

void syn_scalar_store(void *element, syn_dtype dtype, syn_scalar value) {
  float *singles = element;
  double *doubles = element;
  if (syn_is_single(dtype))
    singles[0] = (float)value.re;
  else
    doubles[0] = value.re;
  if (dtype == SYN_COMPLEX64) singles[1] = (float)value.im;
  if (dtype == SYN_COMPLEX128) doubles[1] = value.im;
}
