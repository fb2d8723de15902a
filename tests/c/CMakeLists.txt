# Each FOLDER/NAME.c is a suite that defines test_FOLDER_NAME. They share one program, as linking
# WebAssembly is slow.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  base/*.c kernels/*.c compute/*.c ops/*.c modules/*.c library/*.c)

file(GLOB helpers CONFIGURE_DEPENDS support/*.c driver/*.c)

if(SYNOR_SANITIZE MATCHES fuzzer)
  add_executable(synor_fuzz fuzz/target.c ${helpers})
  target_include_directories(synor_fuzz PRIVATE .)
  synor_use_internals(synor_fuzz)
  target_link_libraries(synor_fuzz PRIVATE synor -fsanitize=fuzzer)
  return()
endif()

add_library(test_objects OBJECT main.c ${helpers} ${suites})
target_include_directories(test_objects PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
synor_use_internals(test_objects)
target_link_libraries(test_objects PUBLIC synor)
target_link_options(test_objects INTERFACE ${synor_link_options})
if(NOT EMSCRIPTEN)
  target_compile_definitions(test_objects PRIVATE SYN_THREADS)
  target_link_libraries(test_objects PUBLIC Threads::Threads)
endif()
if(SYNOR_SANITIZE MATCHES thread)
  target_compile_definitions(test_objects PRIVATE SYNOR_WITH_WORKERS)
endif()
if(SYNOR_SANITIZE MATCHES address)
  target_compile_definitions(test_objects PRIVATE SYNOR_SANITIZED)
endif()
if(EMSCRIPTEN)
  target_link_options(test_objects INTERFACE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME)
endif()

add_executable(synor_tests)
target_link_libraries(synor_tests PRIVATE test_objects)

set(listing "")
foreach(file IN LISTS suites)
  string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1_\\2" name ${file})
  string(APPEND listing "SUITE(${name})\n")
  add_test(NAME ${name} COMMAND synor_tests ${name})
endforeach()
file(CONFIGURE OUTPUT suites.inc CONTENT "${listing}")

if(EMSCRIPTEN)
  # The linker finds the fused kernels first, and so leaves the library's own out.
  add_executable(synor_relaxed_tests $<TARGET_OBJECTS:core-relaxed>)
  target_link_libraries(synor_relaxed_tests PRIVATE test_objects)
  foreach(name kernels_gemm ops_matmul)
    add_test(NAME relaxed_${name} COMMAND synor_relaxed_tests ${name})
  endforeach()
endif()
