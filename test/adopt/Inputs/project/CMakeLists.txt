cmake_minimum_required(VERSION 3.20)
project(toy LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR REQUIRED CONFIG)
add_executable(toy-opt toy-opt.cpp)
target_include_directories(toy-opt SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(toy-opt PRIVATE MLIR LLVM)
configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py)

find_package(Hec REQUIRED)
hec_add_lit_suite(check-toy ${CMAKE_BINARY_DIR}/test TOOLS toy-opt DEPENDS toy-opt)
hec_add_lit_suite(check-toy-known ${CMAKE_BINARY_DIR}/test TOOLS toy-opt DEPENDS toy-opt
  FLAGS --hec-unknown=error --hec-known-failures=${CMAKE_SOURCE_DIR}/known.json)
add_custom_target(load-plugin
  COMMAND toy-opt --load-pass-plugin=$<TARGET_FILE:Hec::plugin> --hec-validate --toy-swap-subi
    ${CMAKE_SOURCE_DIR}/test/subi.mlir
  VERBATIM)
