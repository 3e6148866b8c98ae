cmake_minimum_required(VERSION 3.20)
project(toy LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR REQUIRED CONFIG)
add_library(toy OBJECT toy-opt.cpp)
target_include_directories(toy SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_executable(toy-opt)
target_link_libraries(toy-opt PRIVATE toy MLIR LLVM)
foreach(exports ON OFF)
  add_executable(static-${exports})
  target_link_libraries(static-${exports} PRIVATE toy MLIROptLib MLIRTransforms MLIRArithDialect MLIRFuncDialect)
  set_target_properties(static-${exports} PROPERTIES ENABLE_EXPORTS ${exports})
endforeach()
configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py)

find_package(Hec REQUIRED)
hec_add_lit_suite(check-toy ${CMAKE_BINARY_DIR}/test TOOLS toy-opt DEPENDS toy-opt)
hec_add_lit_suite(check-toy-known ${CMAKE_BINARY_DIR}/test TOOLS toy-opt DEPENDS toy-opt
  FLAGS --hec-unknown=error --hec-known-failures=${CMAKE_SOURCE_DIR}/known.json)
add_custom_target(load-plugin
  COMMAND toy-opt --load-pass-plugin=$<TARGET_FILE:Hec::plugin> --hec-validate --toy-swap-subi
    ${CMAKE_SOURCE_DIR}/test/subi.mlir
  VERBATIM)
