cmake_minimum_required(VERSION 3.22)
project(needle VERSION 0.1.0 LANGUAGES C)

option(NEEDLE_BUILD_TESTS "Build the core's tests" OFF)
option(NEEDLE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The same level as SwiftPM's release build, so that every binding runs the code that is measured.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra $<$<BOOL:${NEEDLE_WERROR}>:-Werror>)

find_package(Threads REQUIRED)

file(GLOB_RECURSE NEEDLE_SOURCES CONFIGURE_DEPENDS core/src/*.c)
add_library(needle-core OBJECT ${NEEDLE_SOURCES})
target_include_directories(needle-core PUBLIC core/include PRIVATE core/src)
target_link_libraries(needle-core PUBLIC Threads::Threads m)

add_library(needle SHARED)
target_link_libraries(needle PUBLIC needle-core)

add_library(needle-static STATIC)
target_link_libraries(needle-static PUBLIC needle-core)

add_executable(needle-run core/tools/needle_run.c)
target_link_libraries(needle-run PRIVATE needle-core)

if(NEEDLE_BUILD_TESTS)
  enable_testing()
  file(GLOB NEEDLE_TESTS CONFIGURE_DEPENDS tests/core/test_*.c)
  foreach(source ${NEEDLE_TESTS})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE core/src)
    target_link_libraries(${name} PRIVATE needle-core)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
