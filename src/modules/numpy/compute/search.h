// Searches of many values in one list. Both are compared as `common`, which has 4 or 8 bytes.
#pragma once

#include <synor/tensor.h>

typedef struct syn_search {
  const syn_tensor *list;   // 1-d, and not empty
  const syn_tensor *values; // contiguous, and not empty
  syn_dtype common;
  void *answers; // one for each value
} syn_search;

// Answers with int32 ranks. The list ascends, in the order of `sorter` unless that is NULL.
syn_status syn_rank_values(const syn_search *search, const int32_t *sorter, bool is_right);

// Answers with bools. The list ascends.
syn_status syn_find_values(const syn_search *search);

// Answers with the labels of syn_factorize, for a list that is also the values. `firsts` is int32
// and 1-d, and is cut to the count of labels: to 0 if they do not fit it.
syn_status syn_label_values(const syn_search *search, syn_tensor *firsts);
