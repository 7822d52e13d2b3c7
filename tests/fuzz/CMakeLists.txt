# NAME_fuzz.c is one libFuzzer program. `./dev fuzz` builds and runs them.
add_library(fuzz_support OBJECT fuzz.c mutate.c)
target_link_libraries(fuzz_support PUBLIC cli)
target_compile_definitions(fuzz_support PUBLIC _XOPEN_SOURCE=700 BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB programs CONFIGURE_DEPENDS *_fuzz.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support -fsanitize=fuzzer)
endforeach()
