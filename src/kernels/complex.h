// Elementwise kernels for complex64 and complex128. They sit in the tables of their real twins.
#pragma once

#include "kernels/map.h"

#define SYN_DECLARE_COMPLEX(op) syn_map_kernel syn_##op##_c64, syn_##op##_c128
#define SYN_COMPLEXES(op) [SYN_COMPLEX64] = syn_##op##_c64, [SYN_COMPLEX128] = syn_##op##_c128

SYN_DECLARE_COMPLEX(add);
SYN_DECLARE_COMPLEX(sub);
SYN_DECLARE_COMPLEX(mul);
SYN_DECLARE_COMPLEX(div);
SYN_DECLARE_COMPLEX(neg);
SYN_DECLARE_COMPLEX(reciprocal);
SYN_DECLARE_COMPLEX(round);
SYN_DECLARE_COMPLEX(sign);
SYN_DECLARE_COMPLEX(sqrt);
SYN_DECLARE_COMPLEX(rsqrt);
SYN_DECLARE_COMPLEX(exp);
SYN_DECLARE_COMPLEX(expm1);
SYN_DECLARE_COMPLEX(log);
SYN_DECLARE_COMPLEX(log1p);
SYN_DECLARE_COMPLEX(log2);
SYN_DECLARE_COMPLEX(pow);
SYN_DECLARE_COMPLEX(sin);
SYN_DECLARE_COMPLEX(cos);
SYN_DECLARE_COMPLEX(tan);
SYN_DECLARE_COMPLEX(tanh);

// This one writes reals.
SYN_DECLARE_COMPLEX(abs);

// These write bools.
SYN_DECLARE_COMPLEX(eq);
SYN_DECLARE_COMPLEX(ne);
SYN_DECLARE_COMPLEX(is_nan);
SYN_DECLARE_COMPLEX(is_finite);
