# The library as it ships, and the two programs that time its insides.
cmake_minimum_required(VERSION 3.22)
project(needle-benchmark LANGUAGES C)

add_subdirectory(../.. core)

add_library(first-layers MODULE first_layers.c)
add_executable(bench-kernels ../bench_kernels.c)
foreach(target first-layers bench-kernels)
  target_include_directories(${target} PRIVATE ../../core/src)
  target_link_libraries(${target} PRIVATE needle-core)
endforeach()
