# Builds flash.c for the CPU in GOPPA_CPU. The target `run` starts it in QEMU.
cmake_minimum_required(VERSION 3.20)
set(GOPPA_SETS mceliece348864f FrodoKEM-640-AES CACHE STRING "")

# Your project has a toolchain file and a board of its own in place of these.
include(../cpu.cmake)
if(goppa_target MATCHES "^riscv")
  set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
  set(qemu qemu-system-riscv32)
else()
  set(CMAKE_C_COMPILER arm-none-eabi-gcc)
  set(qemu qemu-system-arm)
endif()
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "${goppa_c_flags} -O2 -ffreestanding")
project(example C)
add_executable(flash flash.c ../board/board.c)
target_include_directories(flash PRIVATE ../board)
target_link_options(flash PRIVATE -nostdlib "LINKER:-z,noexecstack,--defsym=code_start=${goppa_code},--defsym=ram_start=${goppa_ram}"
  "-T${PROJECT_SOURCE_DIR}/../board/mps2-an386.ld")
separate_arguments(goppa_board)
add_custom_target(run ${qemu} -M ${goppa_board} -display none -serial none -monitor none -semihosting -kernel $<TARGET_FILE:flash>)

# This is all that Goppa needs.
add_subdirectory(.. goppa)
target_link_libraries(flash PRIVATE goppa::firmware)
