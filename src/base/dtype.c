#include "base/dtype.h"

#include "base/error.h"

// X(member, name, kind, width, digits, lanes, real)
#define DTYPES(X)                                                                                  \
  X(BOOL, "bool", BOOL, 1, 1, UINT8, BOOL)                                                         \
  X(INT4, "int4", SIGNED, 1, 3, INT8, INT4)                                                        \
  X(INT8, "int8", SIGNED, 1, 7, INT8, INT8)                                                        \
  X(INT16, "int16", SIGNED, 2, 15, INT16, INT16)                                                   \
  X(INT32, "int32", SIGNED, 4, 31, INT32, INT32)                                                   \
  X(INT64, "int64", SIGNED, 8, 63, INT64, INT64)                                                   \
  X(UINT8, "uint8", UNSIGNED, 1, 8, UINT8, UINT8)                                                  \
  X(UINT16, "uint16", UNSIGNED, 2, 16, UINT16, UINT16)                                             \
  X(UINT32, "uint32", UNSIGNED, 4, 32, UINT32, UINT32)                                             \
  X(UINT64, "uint64", UNSIGNED, 8, 64, UINT64, UINT64)                                             \
  X(FP16, "fp16", FLOAT, 2, 11, FP32, FP16)                                                        \
  X(BF16, "bf16", FLOAT, 2, 8, FP32, BF16)                                                         \
  X(FP32, "fp32", FLOAT, 4, 24, FP32, FP32)                                                        \
  X(FP64, "fp64", FLOAT, 8, 53, FP64, FP64)                                                        \
  X(COMPLEX64, "complex64", COMPLEX, 8, 24, COMPLEX64, FP32)                                       \
  X(COMPLEX128, "complex128", COMPLEX, 16, 53, COMPLEX128, FP64)

#define TRAITS(member, name, kind, width, digits, lanes, real)                                     \
  [SYN_##member] = {SYN_KIND_##kind, width, digits, SYN_##lanes, SYN_##real},
#define NAME(member, name, ...) [SYN_##member] = name,

const syn_traits syn_dtype_traits[SYN_DTYPE_COUNT] = {DTYPES(TRAITS)};
static const char *const names[SYN_DTYPE_COUNT] = {DTYPES(NAME)};

static bool is_known(syn_dtype dtype) { return (unsigned)dtype < SYN_DTYPE_COUNT; }

size_t syn_dtype_size(syn_dtype dtype) { return is_known(dtype) ? (size_t)syn_width(dtype) : 0; }

const char *syn_dtype_name(syn_dtype dtype) { return is_known(dtype) ? names[dtype] : "unknown"; }

syn_status syn_check_dtype(syn_dtype dtype) {
  return is_known(dtype) ? SYN_OK : SYN_FAIL(DTYPE, "%d is not a dtype", (int)dtype);
}

syn_status syn_check_real(syn_dtype dtype) {
  SYN_TRY(syn_check_dtype(dtype));
  if (!syn_is_complex(dtype)) return SYN_OK;
  return SYN_FAIL(DTYPE, "not defined for %t; work on the real or imaginary part, or abs()", dtype);
}

syn_status syn_check_cast(syn_dtype from, syn_dtype to) {
  if (!syn_is_complex(from) || syn_is_complex(to) || to == SYN_BOOL) return SYN_OK;
  return SYN_FAIL(
      DTYPE, "%t would drop the imaginary part of %t; take the real part or abs() first", to, from);
}

uint64_t syn_highest(syn_dtype dtype) { return UINT64_MAX >> (64 - syn_digits(dtype)); }

int64_t syn_lowest(syn_dtype dtype) {
  return syn_is_signed(dtype) ? -(int64_t)syn_highest(dtype) - 1 : 0;
}

// Whether `wide` can stand for every value of `narrow`. Any float stands for any integer.
static bool holds(syn_dtype wide, syn_dtype narrow) {
  if (wide == narrow || narrow == SYN_BOOL) return true;
  if (syn_is_float(wide)) return !syn_is_float(narrow) || syn_width(wide) > syn_width(narrow);
  if (syn_is_float(narrow) || (syn_is_signed(narrow) && !syn_is_signed(wide))) return false;
  return syn_digits(wide) >= syn_digits(narrow);
}

syn_status syn_promote(syn_dtype a, syn_dtype b, syn_dtype *result) {
  if (syn_is_complex(a) || syn_is_complex(b)) {
    *result = syn_complex_dtype(syn_real_dtype(a) == SYN_FP64 ? a : b);
    return SYN_OK;
  }
  *result = holds(a, b) ? a : b;
  if (holds(*result, a)) return SYN_OK;
  // Otherwise it is the narrowest dtype that holds both, and a float only for floats.
  bool is_found = false;
  for (int i = 0; i < SYN_DTYPE_COUNT; i++) {
    const syn_dtype wide = (syn_dtype)i;
    if (syn_is_complex(wide) || syn_is_float(wide) != syn_is_float(a)) continue;
    if (!holds(wide, a) || !holds(wide, b)) continue;
    if (!is_found || holds(*result, wide)) *result = wide;
    is_found = true;
  }
  return is_found ? SYN_OK
                  : SYN_FAIL(DTYPE, "no dtype holds both %t and %t; convert one with to()", a, b);
}
