# A game that finds the SDK with CMake, and builds its examples against each library.

cmake_minimum_required(VERSION 3.21)
project(game C CXX)
set(CMAKE_CXX_STANDARD 17)
enable_testing()

find_package(ragdoll 999 QUIET)
if(ragdoll_FOUND)
  message(FATAL_ERROR "Ragdoll ${ragdoll_VERSION} stood in for a later version")
endif()
set(sources "${CMAKE_PREFIX_PATH}/examples-c/fall.c")
find_package(ragdoll 0.2 REQUIRED)
add_executable(game ${sources})
target_link_libraries(game PRIVATE ragdoll::ragdoll)
add_test(NAME game COMMAND game)

foreach(library ragdoll shared)
  foreach(source fall.c test_abi.c owners.cpp)
    string(MAKE_C_IDENTIFIER "${library}_${source}" program)
    add_executable(${program} "${ragdoll_DIR}/../../../examples-c/${source}")
    target_link_libraries(${program} PRIVATE ragdoll::${library} $<$<BOOL:${UNIX}>:m>)
    add_test(NAME ${program} COMMAND ${program})
    if(WIN32 AND library STREQUAL shared)
      add_custom_command(TARGET ${program} POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy_if_different
        $<TARGET_FILE:ragdoll::shared> $<TARGET_FILE_DIR:${program}>)
    endif()
  endforeach()
endforeach()
