# libneedle_jni.so, for Gradle, scripts/build_android.py and the tests alike.
cmake_minimum_required(VERSION 3.22)
project(needle-jni LANGUAGES C)

# An app's debug build gets fast kernels too.
add_compile_options(-O2 -ffunction-sections -fdata-sections)
add_subdirectory(../../../../.. needle EXCLUDE_FROM_ALL)

add_library(needle_jni SHARED needle_jni.c)
set_target_properties(needle_jni PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_options(needle_jni PRIVATE -Wall -Wextra $<$<BOOL:${NEEDLE_WERROR}>:-Werror>)
target_link_libraries(needle_jni PRIVATE needle-static)
# Only the JNI functions are exported, and the library loads on devices with 16 KB pages.
target_link_options(needle_jni PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,-z,defs,-z,max-page-size=16384)
