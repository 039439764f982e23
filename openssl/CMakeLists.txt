# The OpenSSL provider. docs/openssl.md has the rest.
cmake_minimum_required(VERSION 3.20)
project(goppa_openssl LANGUAGES C)
include(GNUInstallDirs)

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
add_subdirectory(.. goppa)

add_library(goppa_provider MODULE provider.c keys.c kem.c encoders.c decoders.c)
set_target_properties(goppa_provider PROPERTIES OUTPUT_NAME goppa PREFIX "" C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_link_libraries(goppa_provider PRIVATE goppa::static OpenSSL::Crypto)
# Otherwise the module would also export the C library, and keep all of Rust's runtime.
target_link_options(goppa_provider PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs=ALL,--gc-sections>")
install(TARGETS goppa_provider LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/ossl-modules")
