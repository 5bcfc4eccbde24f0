# The core's tests and fuzz targets.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(TINY_MODEL ${PROJECT_BINARY_DIR}/tiny.safetensors)
set(TINY_GENERATOR ${PROJECT_BINARY_DIR}/tiny-generator.safetensors)
include_directories(../core/include ../core/src)

add_executable(write_tiny_model EXCLUDE_FROM_ALL core/write_tiny_model.c)
target_link_libraries(write_tiny_model PRIVATE m)
add_custom_command(OUTPUT ${TINY_MODEL} ${TINY_GENERATOR} COMMAND write_tiny_model ${TINY_MODEL} ${TINY_GENERATOR}
                   DEPENDS write_tiny_model)
add_custom_target(tiny-model DEPENDS ${TINY_MODEL})

# A program from one source file. The linker sends the core's calls to each function in NAME_WRAPS to __wrap_FUNCTION.
function(needle_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE needle-core)
  target_compile_definitions(${name} PRIVATE TINY_MODEL="${TINY_MODEL}" TINY_GENERATOR="${TINY_GENERATOR}"
                                             BASE_MODEL="${PROJECT_SOURCE_DIR}/${NEEDLE_MODEL}")
  list(TRANSFORM ${name}_WRAPS PREPEND "LINKER:--wrap=")
  target_link_options(${name} PRIVATE ${${name}_WRAPS})
  file(STRINGS ${source} opens_tiny_model REGEX TINY_)
  if(opens_tiny_model)
    add_dependencies(${name} tiny-model)
  endif()
endfunction()

set(test_turns_WRAPS nd_pairing_build nd_reader_gist nd_reader_read)
set(test_memory_WRAPS ${test_turns_WRAPS} nd_alloc nd_free nd_arena_alloc nd_encoder_layers)
set(test_files_WRAPS nd_reader_encode)

file(GLOB sources CONFIGURE_DEPENDS core/test_*.c)
if(NEEDLE_NO_GENERATOR)
  list(FILTER sources EXCLUDE REGEX "test_causal.c$")
endif()
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  needle_program(${name} ${source})
  add_test(NAME ${name} COMMAND ${name})
  # Apple's linker has no --wrap, and a test without threads has no race to find.
  if((APPLE AND ${name}_WRAPS) OR (NEEDLE_SANITIZE MATCHES thread AND NOT name MATCHES "threads|kernels"))
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

if(NEEDLE_SANITIZE MATCHES fuzzer)
  # The kernels take most of the time, and the input decides none of their branches.
  file(GLOB kernels ../core/src/kernels/*.c)
  set_source_files_properties(${kernels} DIRECTORY .. PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
  file(GLOB sources CONFIGURE_DEPENDS fuzz/fuzz_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    needle_program(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
