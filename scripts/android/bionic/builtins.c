/* Stands in for the compiler's runtime, which the NDK links statically. 32-bit ARM divides and converts through it. */
#define BUILTIN(name)                                                                                                  \
    __attribute__((visibility("hidden"))) void __aeabi_##name(void) {                                                  \
        __builtin_trap();                                                                                              \
    }

/* clang-format off */
#ifdef __arm__
BUILTIN(idiv) BUILTIN(uidiv) BUILTIN(idivmod) BUILTIN(uidivmod) BUILTIN(ldivmod) BUILTIN(uldivmod)
BUILTIN(d2lz) BUILTIN(d2ulz) BUILTIN(l2d) BUILTIN(ul2d) BUILTIN(f2lz) BUILTIN(f2ulz) BUILTIN(l2f) BUILTIN(ul2f)
BUILTIN(memcpy) BUILTIN(memcpy4) BUILTIN(memcpy8) BUILTIN(memmove) BUILTIN(memmove4) BUILTIN(memmove8)
BUILTIN(memset) BUILTIN(memset4) BUILTIN(memset8) BUILTIN(memclr) BUILTIN(memclr4) BUILTIN(memclr8)
BUILTIN(unwind_cpp_pr0) BUILTIN(unwind_cpp_pr1)
#endif
