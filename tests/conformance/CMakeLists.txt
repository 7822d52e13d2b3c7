# The program behind `./dev conformance`. It is no CTest test, since it needs a real RabbitMQ.
if(ACKLAB_SERVER)
  find_package(Threads REQUIRED)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_executable(conformance EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(conformance PRIVATE server_testing tutor Threads::Threads)
endif()
