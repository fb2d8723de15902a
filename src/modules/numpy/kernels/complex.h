// The complex kernels that only `numpy` needs. SYN_COMPLEXES(asin) gives a table its two entries.
#pragma once

#include "kernels/complex.h"

SYN_DECLARE_COMPLEX(log10);
SYN_DECLARE_COMPLEX(exp2);
SYN_DECLARE_COMPLEX(sinh);
SYN_DECLARE_COMPLEX(cosh);
SYN_DECLARE_COMPLEX(asin);
SYN_DECLARE_COMPLEX(acos);
SYN_DECLARE_COMPLEX(atan);
SYN_DECLARE_COMPLEX(asinh);
SYN_DECLARE_COMPLEX(acosh);
SYN_DECLARE_COMPLEX(atanh);

// This one writes bools.
SYN_DECLARE_COMPLEX(is_inf);
