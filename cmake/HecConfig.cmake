# find_package(Hec) gives the imported targets Hec::hec and Hec::plugin, and hec_add_lit_suite.
# docs/ci.md describes them.

# This file is in PREFIX/lib/cmake/Hec after an install, and in cmake/ in a checkout.
find_program(Hec_EXECUTABLE hec
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../target/release" "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
execute_process(COMMAND "${Hec_EXECUTABLE}" plugin
  OUTPUT_VARIABLE Hec_PLUGIN OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT Hec_PLUGIN)
  set(Hec_FOUND FALSE)
  set(Hec_NOT_FOUND_MESSAGE "Found no hec with its plugin. Build or install it, or set Hec_EXECUTABLE.")
  return()
endif()

if(NOT TARGET Hec::hec)
  add_executable(Hec::hec IMPORTED)
  set_target_properties(Hec::hec PROPERTIES IMPORTED_LOCATION "${Hec_EXECUTABLE}")
  add_library(Hec::plugin MODULE IMPORTED)
  set_target_properties(Hec::plugin PROPERTIES IMPORTED_LOCATION "${Hec_PLUGIN}")
endif()

# Adds a target that runs the lit suite configured in `folder` with every pass validated.
function(hec_add_lit_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "TOOLS;FLAGS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hec_add_lit_suite: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_TOOLS)
    set(ARG_TOOLS mlir-opt)
  endif()
  find_program(Hec_LIT NAMES llvm-lit lit lit-22 HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
  get_filename_component(folder "${folder}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.hec")
  string(REPLACE ";" "$<SEMICOLON>" tools "${ARG_TOOLS}")
  string(REPLACE ";" "$<SEMICOLON>" flags "${ARG_FLAGS}")
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${output}/reports"
    COMMAND "${Hec_LIT}" --succinct --verbose "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lit"
      "-Dhec=$<TARGET_FILE:Hec::hec>" "-Dhec_suite=${folder}" "-Dhec_output=${output}"
      "-Dhec_tools=${tools}" "-Dhec_flags=${flags}"
    COMMAND Hec::hec report "${output}/reports"
    USES_TERMINAL VERBATIM)
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
endfunction()
