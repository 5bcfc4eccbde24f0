/* Which kernel sets this processor can run. */
#include "kernels/set.h"

#if ND_X86
#include <cpuid.h>

static bool has_all(unsigned flags, unsigned wanted) {
    return (flags & wanted) == wanted;
}

static unsigned features(void) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xE6 };
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0)); /* The registers that the operating system preserves. */
    if (!has_all(saved, YMM_STATE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(b, bit_AVX2)) return 0;
    bool vnni = has_all(saved, ZMM_STATE) && has_all(b, bit_AVX512F | bit_AVX512BW) && has_all(c, bit_AVX512VNNI);
    return ND_HAS_AVX2 | (vnni ? ND_HAS_AVX512_VNNI : 0);
}

#elif ND_ARM64 && defined(__APPLE__)
#include <sys/sysctl.h>

static bool has(const char *name) {
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value;
}

static unsigned features(void) {
    return (has("hw.optional.arm.FEAT_DotProd") ? ND_HAS_DOTPROD : 0) |
           (has("hw.optional.arm.FEAT_I8MM") ? ND_HAS_I8MM : 0);
}

#elif ND_ARM64 && defined(__linux__)
#include <sys/auxv.h>

static unsigned features(void) {
    enum { ASIMDDP = 1 << 20, I8MM = 1 << 13 }; /* Older C libraries lack these names. */
    return (getauxval(AT_HWCAP) & ASIMDDP ? ND_HAS_DOTPROD : 0) | (getauxval(AT_HWCAP2) & I8MM ? ND_HAS_I8MM : 0);
}

#else
static unsigned features(void) {
    return 0;
}
#endif

const nd_set *nd_set_available(int index) {
    static const nd_set *const sets[] = {
#if ND_X86
        &nd_set_avx512_vnni, &nd_set_avx2,
#endif
#if ND_ARM64
        &nd_set_neon_i8mm,   &nd_set_neon_dotprod,
#endif
#if ND_NEON
        &nd_set_neon,
#endif
        &nd_set_reference,
    };
    unsigned present = features();
    for (size_t i = 0; i < ND_COUNT(sets); i++)
        if (!(sets[i]->needs & ~present) && index-- == 0) return sets[i];
    return NULL;
}
