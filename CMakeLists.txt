cmake_minimum_required(VERSION 3.21)
project(SynorTensor VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Tensors with SIMD kernels and NumPy's answers")

option(SYNOR_TESTS "Build the C tests" OFF)
option(SYNOR_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SYNOR_BINARIES "Build the npm package's WebAssembly modules" OFF)
set(SYNOR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/options.cmake)

file(GLOB engine_sources CONFIGURE_DEPENDS
  src/base/*.c src/layout/*.c src/kernels/*.c src/compute/*.c src/ops/*.c)
file(GLOB_RECURSE module_sources CONFIGURE_DEPENDS src/modules/*.c)
file(GLOB library_sources CONFIGURE_DEPENDS src/library/*.c)

add_library(synor ${engine_sources} ${module_sources} ${library_sources})
add_library(SynorTensor::synor ALIAS synor)
synor_use_internals(synor)
set_target_properties(synor PROPERTIES
  C_VISIBILITY_PRESET hidden
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(synor PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(EMSCRIPTEN)
  # This comes after a program's own options, so one that needs more sets the property instead.
  set(own_stack $<TARGET_PROPERTY:SYNOR_STACK_SIZE>)
  target_link_options(synor INTERFACE
    -sSTACK_SIZE=$<IF:$<BOOL:${own_stack}>,${own_stack},${SYNOR_STACK_BYTES}>)
else()
  set_target_properties(synor PROPERTIES POSITION_INDEPENDENT_CODE ON)
  find_package(Threads REQUIRED)
  target_sources(synor PRIVATE src/parallel/pool.c)
  target_compile_definitions(synor PRIVATE SYN_THREADS)
  target_link_libraries(synor PRIVATE m Threads::Threads)
endif()

if(SYNOR_INSTALL)
  include(cmake/install.cmake)
endif()

if(SYNOR_BINARIES)
  include(cmake/binaries.cmake)
endif()

if(SYNOR_TESTS)
  enable_testing()
  add_subdirectory(tests/c)
endif()
