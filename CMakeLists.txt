# Builds the C library with Cargo, for add_subdirectory and FetchContent. docs/c.md has the rest.
cmake_minimum_required(VERSION 3.20)
project(goppa VERSION 0.1.0 LANGUAGES C)

find_program(GOPPA_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED DOC "Rust's Cargo")
set(GOPPA_RUST_TARGET "" CACHE STRING "Rust's name for the target, if that is not this machine")
set(GOPPA_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
if(CMAKE_CROSSCOMPILING AND NOT GOPPA_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile Goppa, set GOPPA_RUST_TARGET, such as to aarch64-linux-android")
endif()

set(folder "${GOPPA_CARGO_DIR}/${GOPPA_RUST_TARGET}/release")
set(archive "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}goppa_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

# Cargo knows what is out of date, so it is always asked. Unoptimised code would take seconds for a key.
add_custom_target(goppa_cargo
  COMMAND "${GOPPA_CARGO}" rustc --quiet --release --locked --package goppa-c --crate-type staticlib
    --target-dir "${GOPPA_CARGO_DIR}" "$<$<BOOL:${GOPPA_RUST_TARGET}>:--target=${GOPPA_RUST_TARGET}>"
  BYPRODUCTS "${archive}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

find_package(Threads REQUIRED)
add_library(goppa_static STATIC IMPORTED GLOBAL)
add_dependencies(goppa_static goppa_cargo)
set_target_properties(goppa_static PROPERTIES IMPORTED_LOCATION "${archive}")
target_include_directories(goppa_static INTERFACE "${PROJECT_SOURCE_DIR}/crates/goppa-c/include")
target_link_libraries(goppa_static INTERFACE Threads::Threads ${CMAKE_DL_LIBS}
  "$<$<PLATFORM_ID:Windows>:ntdll;userenv;ws2_32;advapi32>")
add_library(goppa::static ALIAS goppa_static)
add_library(goppa::goppa ALIAS goppa_static)
