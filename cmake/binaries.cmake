# Compiles the objects of the npm package's modules, and lists them in objects/NAME.txt for
# scripts/lib/engine-build.mjs, which links them.

set(SYNOR_BUILD_ID 0 CACHE STRING "The first 32 bits of the sources' hash, in hexadecimal")
set_source_files_properties(src/wasm/bridge.c PROPERTIES
  COMPILE_DEFINITIONS SYN_BUILD_ID=0x${SYNOR_BUILD_ID})

add_custom_target(synor_objects)

function(synor_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" "SOURCES;OPTIONS")
  add_library(${name} OBJECT ${the_SOURCES})
  synor_use_internals(${name})
  target_compile_options(${name} PRIVATE -DSYN_FOR_JS ${the_OPTIONS})
  file(GENERATE OUTPUT objects/${name}.txt CONTENT "$<JOIN:$<TARGET_OBJECTS:${name}>,\n>")
  add_dependencies(synor_objects ${name})
endfunction()

# The kernels among ARGN that gain from relaxed SIMD. Jump tables would be static data.
function(synor_add_relaxed name)
  list(FILTER ARGN INCLUDE REGEX "\\.relaxable\\.c$")
  if(ARGN)
    synor_add_objects(${name}-relaxed SOURCES ${ARGN} OPTIONS -mrelaxed-simd -fno-jump-tables)
  endif()
endfunction()

list(FILTER engine_sources EXCLUDE REGEX "/(base/memory|ops/arguments)\\.c$")
list(APPEND engine_sources src/wasm/bridge.c src/wasm/memory.c)
synor_add_objects(core SOURCES ${engine_sources} src/wasm/one_thread.c)
synor_add_objects(core-threaded SOURCES ${engine_sources} src/parallel/pool.c src/wasm/threads.c
  OPTIONS -DSYN_THREADS -DSYN_STACK_BYTES=${SYNOR_STACK_BYTES} -matomics)
synor_add_relaxed(core ${engine_sources})
synor_add_objects(unpack SOURCES src/wasm/unpack.c)
file(GENERATE OUTPUT objects/stack-bytes.txt CONTENT ${SYNOR_STACK_BYTES})

# Each folder of src/modules is a side module.
file(GLOB sides CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/modules src/modules/*)
foreach(side IN LISTS sides)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/modules/${side}/*.c)
  synor_add_objects(${side} SOURCES ${sources} OPTIONS -DSYN_THREADS -fPIC -fvisibility=hidden)
  synor_add_relaxed(${side} ${sources})
endforeach()
