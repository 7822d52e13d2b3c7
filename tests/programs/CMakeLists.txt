# The tests behind `./dev programs`. They are no CTest tests, since they need pika and Celery.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
add_custom_target(program_tests)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(programs_${name} EXCLUDE_FROM_ALL ${source} ../leaks.c)
  target_link_libraries(programs_${name} PRIVATE cli_testing window_testing)
  add_dependencies(program_tests programs_${name})
endforeach()
