// The loops of the transforms, in each precision. They work on packs: a vector of real parts and
// then one of imaginary parts, whose lanes belong to separate transforms. All go forward, as an
// inverse is the same with the two parts swapped before and after.
#pragma once

#include "base/util.h"

#define SYN_FFT_PACK ((ptrdiff_t)32)

// Past this prime, Bluestein's algorithm is faster than a pass of its own.
#define SYN_FFT_MAX_RADIX 61

// One of Stockham's passes: `count` butterflies of each of `run` adjacent transforms. `twiddles`
// has radix - 1 numbers for each butterfly, and then for an odd radix past 5 its own roots.
typedef void syn_fft_pass(const void *from, void *to, ptrdiff_t count, ptrdiff_t run,
                          const void *twiddles, ptrdiff_t radix);

// Lines of complex numbers in a tensor. Steps are in bytes.
typedef struct syn_fft_lines {
  char *at;
  ptrdiff_t line_step, step;
  bool swaps;
  bool conjugates; // when they are written
} syn_fft_lines;

// Work along one row of complex numbers, by a table.
typedef struct syn_fft_row {
  const void *table;
  ptrdiff_t length;
  double scale;
  bool flips_input, flips_output, is_inverse;
} syn_fft_row;

typedef void syn_fft_row_kernel(const syn_fft_row *row, const char *from, char *to, ptrdiff_t begin,
                                ptrdiff_t end);

typedef struct syn_fft_kernels {
  ptrdiff_t lanes, width;  // of a pack, and the bytes of a complex number
  syn_fft_pass *passes[9]; // by radix; the first is for any odd one

  // Element i of `count` lines becomes the i-th run of packs. Spare lanes repeat the last line.
  void (*gather)(const syn_fft_lines *lines, ptrdiff_t count, ptrdiff_t length, void *packs);
  // The reverse, times `scale` or else times `twiddles`, which has `length` packs for each in a
  // run.
  void (*scatter)(const syn_fft_lines *lines, ptrdiff_t count, ptrdiff_t length, const void *packs,
                  double scale, const void *twiddles);
  // The first pass, of radix 4 or 8, for a row whose elements take turns in the lanes.
  void (*start)(const syn_fft_lines *row, void *packs, ptrdiff_t count, const void *twiddles,
                ptrdiff_t radix);
  // Joins the transforms in the lanes of `length` packs into that of the row that they took turns
  // in.
  void (*join)(const syn_fft_lines *row, ptrdiff_t length, const void *packs, double scale,
               const void *twiddles);

  // Multiplies by the table's complex numbers. A flip swaps the parts.
  syn_fft_row_kernel *multiply;
  // Turns the transform of real numbers taken in pairs into their own, or back, for the terms k and
  // length - k. A flip conjugates. The table has packs of -i exp(-πik / length), from k = 1 on.
  syn_fft_row_kernel *fold;

  // Copies `length` runs of packs that are `step` apart. What lies past `bytes` counts as zeros.
  void (*copy_packs)(const char *from, ptrdiff_t step, ptrdiff_t bytes, ptrdiff_t run,
                     ptrdiff_t length, char *to);
  // Each lane has the transform of two real columns. Gives for each column a row of its first
  // `terms`, in packs, doubled and times the twiddles.
  void (*separate)(const char *packs, ptrdiff_t run, ptrdiff_t length, ptrdiff_t terms,
                   const char *twiddles, char *to);
  // The same with a matrix in each lane. A row has length / 2 + 1 packs, and a spare row follows.
  void (*separate_abreast)(const char *packs, ptrdiff_t columns, ptrdiff_t length, ptrdiff_t terms,
                           const char *twiddles, char *to);
  // For each power p in the table, the sum and the difference of the real numbers p and -p.
  syn_fft_row_kernel *to_powers;
  // Puts the term of each power in its place in half a spectrum. A flip conjugates.
  syn_fft_row_kernel *from_powers;
  // Given two spectra, correlates the real parts of their signals, and the imaginary parts, for the
  // terms k and length - k from k = 1 on.
  syn_fft_row_kernel *correlate;
  // The same for k = 0. It adds the signal's first number to all real parts, and gives its sum.
  void (*correlate_first)(const syn_fft_row *row, const void *signal, void *spectrum, void *sum);
  // From half a spectrum to the real minus the imaginary part of every term. A flip conjugates.
  syn_fft_row_kernel *to_hartley;
} syn_fft_kernels;

extern const syn_fft_kernels syn_fft_kernels_f32, syn_fft_kernels_f64;

static inline bool syn_fft_has_roots(ptrdiff_t radix) { return radix > 5 && radix % 2; }
