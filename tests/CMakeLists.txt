pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# tests/PART/NAME_test.c is one cmocka program, PART_NAME_test, linked with that part of sim/. The
# other sources under the folder are helpers that its programs share.
function(acklab_tests part)
  file(GLOB_RECURSE programs CONFIGURE_DEPENDS ${part}/*_test.c)
  file(GLOB_RECURSE helpers CONFIGURE_DEPENDS ${part}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  add_library(${part}_testing STATIC testing.c ${helpers})
  target_include_directories(${part}_testing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${part}_testing PUBLIC ${part} ${ARGN} PkgConfig::CMOCKA)
  target_compile_definitions(${part}_testing PUBLIC _XOPEN_SOURCE=700
                             SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${part}_${name} ${source} leaks.c)
    target_link_libraries(${part}_${name} PRIVATE ${part}_testing)
    target_link_options(${part}_${name} PRIVATE ${ACKLAB_TEST_LINK_OPTIONS})
    add_test(NAME ${part}_${name} COMMAND ${part}_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endfunction()

acklab_tests(base platform)

acklab_tests(json)

acklab_tests(broker)

acklab_tests(wire scenario json_testing)

acklab_tests(scenario json_testing)

acklab_tests(world)
target_sources(world_testing PRIVATE broker/consistency.c)

acklab_tests(history world_testing)

if(ACKLAB_SERVER)
  acklab_tests(server wire_testing)
endif()

acklab_tests(explain world_testing)

acklab_tests(tutor world_testing)

acklab_tests(sandbox)

acklab_tests(scene world_testing)

if(NOT ACKLAB_PROGRAM)
  return()
endif()

target_sources(acklab PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/leaks.c)

acklab_tests(gfx)

acklab_tests(window world_testing)

acklab_tests(cli)
add_dependencies(cli_testing generated)

add_subdirectory(conformance)
if(ACKLAB_SERVER)
  add_subdirectory(programs)
endif()
