// The whole public API.
#ifndef SYNOR_SYNOR_H
#define SYNOR_SYNOR_H

#include <synor/allocator.h>
#include <synor/assemble.h>
#include <synor/buffer.h>
#include <synor/chain.h>
#include <synor/coded.h>
#include <synor/conv_gradients.h>
#include <synor/copy.h>
#include <synor/create.h>
#include <synor/dlpack.h>
#include <synor/eigen.h>
#include <synor/elementwise.h>
#include <synor/fft.h>
#include <synor/functions.h>
#include <synor/index.h>
#include <synor/integer_conv.h>
#include <synor/integer_product.h>
#include <synor/layer_gradients.h>
#include <synor/linalg.h>
#include <synor/loss.h>
#include <synor/matmul.h>
#include <synor/nn.h>
#include <synor/order.h>
#include <synor/orthogonal.h>
#include <synor/parts.h>
#include <synor/quantize.h>
#include <synor/random.h>
#include <synor/rectifiers.h>
#include <synor/recurrent.h>
#include <synor/reduce.h>
#include <synor/resample.h>
#include <synor/search.h>
#include <synor/series.h>
#include <synor/shape.h>
#include <synor/statistics.h>
#include <synor/threads.h>
#include <synor/view.h>
#include <synor/vocoder.h>

#endif
