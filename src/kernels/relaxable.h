// A file named *.relaxable.c is built twice: into its module, and with relaxed SIMD into a small
// second one, whose kernels the loader writes over the first's in the function table. That second
// module is not linked with anything, so these kernels may use no C stack and no static data.
#pragma once

typedef void syn_any_kernel(void);

// The core's kernel number `index`, or NULL past the last. Both builds export it. A side module
// NAME has syn_NAME_relaxable_kernel. Each file picks among its own, and passes on to the next.
syn_any_kernel *syn_relaxable_kernel(int index);

#define SYN_PICK(kernel)                                                                           \
  if (index-- == 0) return (syn_any_kernel *)(kernel)
