# NAME_bench.c is one program, which prints its figures. The target `bench` builds them all, and
# `./dev bench` runs them.
add_library(bench_support STATIC bench.c)
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_support PUBLIC window)
target_compile_definitions(bench_support PUBLIC _DEFAULT_SOURCE _XOPEN_SOURCE=700
                           BUILD_DIR="${PROJECT_BINARY_DIR}")

add_custom_target(bench)
file(GLOB programs CONFIGURE_DEPENDS *_bench.c)
if(NOT ACKLAB_SERVER)
  list(FILTER programs EXCLUDE REGEX server_bench)
endif()
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bench_support)
  add_dependencies(bench ${name})
endforeach()

if(ACKLAB_SERVER)
  find_package(Threads REQUIRED)
  target_sources(server_bench PRIVATE ../conformance/rabbitmq/rabbit_node.c)
  target_link_libraries(server_bench PRIVATE PkgConfig::RABBITMQ Threads::Threads)
endif()
