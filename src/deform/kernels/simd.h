/* What a kernel file needs before it defines its vector operations. It first defines SIMD_TARGET:
 * the attribute that lets its functions use its instructions, or nothing. */
#ifndef MIEN_SRC_DEFORM_KERNELS_SIMD_H
#define MIEN_SRC_DEFORM_KERNELS_SIMD_H

#include "base/checked.h"
#include "deform/direction.h"
#include "deform/kernel.h"

#include <string.h>

#if defined(MIEN_X86_64) && defined(_MSC_VER) && defined(__clang__)
/* clang-cl's immintrin.h leaves out what the command line does not enable. The order matters. */
#include <immintrin.h>
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <fmaintrin.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#define MIEN_TARGET(features) __attribute__((target(features)))
#define MIEN_ALWAYS_INLINE inline __attribute__((always_inline))
#define MIEN_PREFETCH(address) __builtin_prefetch(address)
/* Arrays of vectors stay in registers only if the loops over them are unrolled. */
#define MIEN_UNROLL _Pragma("GCC unroll 24")
#else
#define MIEN_TARGET(features)
#define MIEN_ALWAYS_INLINE __forceinline
#ifdef MIEN_X86_64
#define MIEN_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define MIEN_PREFETCH(address) ((void)(address))
#endif
#define MIEN_UNROLL
#endif

#endif
