/* Include first in any file whose float results must be the same on every platform. It stops the compiler from fusing
 * a multiply and an add by itself. It is a pragma because SwiftPM passes no flags. */
#ifndef ND_EXACT_H
#define ND_EXACT_H

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

#endif
