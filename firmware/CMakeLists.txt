# The firmware library as the target goppa::firmware, for add_subdirectory. docs/cortex-m4.md has the rest.
cmake_minimum_required(VERSION 3.20)
project(goppa_firmware NONE)
include(cpu.cmake)

find_program(GOPPA_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED DOC "Rust's Cargo")
set(GOPPA_SETS mceliece6688128f CACHE STRING "The library's parameter sets")
set(GOPPA_FLASH_WORD_BYTES 8 CACHE STRING "The least that the flash programs at once")
set(GOPPA_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

set(folder "${GOPPA_CARGO_DIR}/${goppa_target}/release")
file(MAKE_DIRECTORY "${folder}")
string(REPLACE ";" "," sets "${GOPPA_SETS}")
set(options "")
if(NOT goppa_features STREQUAL "-")
  set(options "--config=target.${goppa_target}.rustflags=['-Ctarget-feature=${goppa_features}']")
endif()

# Cargo knows what is out of date, so it is always asked.
add_custom_target(goppa_firmware_cargo ALL
  COMMAND "${CMAKE_COMMAND}" -E env "GOPPA_SET=${sets}" "GOPPA_FLASH_WORD_BYTES=${GOPPA_FLASH_WORD_BYTES}"
    "${GOPPA_CARGO}" build --quiet --release --locked --package goppa-nist --target ${goppa_target}
    --target-dir "${GOPPA_CARGO_DIR}" ${options}
  BYPRODUCTS "${folder}/libgoppa_nist.a" "${folder}/api.h" "${folder}/goppa_firmware.h"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

add_library(goppa::firmware STATIC IMPORTED GLOBAL)
add_dependencies(goppa::firmware goppa_firmware_cargo)
set_target_properties(goppa::firmware PROPERTIES IMPORTED_LOCATION "${folder}/libgoppa_nist.a")
target_include_directories(goppa::firmware INTERFACE "${folder}")
target_link_options(goppa::firmware INTERFACE "LINKER:--gc-sections")
