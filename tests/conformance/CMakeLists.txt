# The program behind `./dev conformance`. It is no CTest test, since it needs a real RabbitMQ.
pkg_check_modules(RABBITMQ IMPORTED_TARGET librabbitmq)
if(RABBITMQ_FOUND)
  find_package(Threads REQUIRED)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_executable(conformance EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(conformance PRIVATE wire_testing tutor PkgConfig::RABBITMQ Threads::Threads)
endif()
