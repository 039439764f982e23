# A user's project, which gets Goppa in the way that WAY names.
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES C)

if(WAY STREQUAL "installed")
  find_package(goppa 0.1 REQUIRED)
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory("${FROM}" goppa)
else()
  include(FetchContent)
  FetchContent_Declare(goppa GIT_REPOSITORY "${FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(goppa)
endif()

find_package(Threads REQUIRED)
foreach(library goppa static)
  add_executable(with_${library} key_files.c)
  target_link_libraries(with_${library} goppa::${library} Threads::Threads)
endforeach()
