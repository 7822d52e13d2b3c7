# NAME_fuzz.c is one libFuzzer program. `./dev fuzz` builds and runs them.
add_library(fuzz_support OBJECT fuzz.c mutate.c)
target_link_libraries(fuzz_support PUBLIC cli)
target_compile_definitions(fuzz_support PUBLIC _XOPEN_SOURCE=700 BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB programs CONFIGURE_DEPENDS *_fuzz.c)
list(FILTER programs EXCLUDE REGEX frames_fuzz)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support -fsanitize=fuzzer)
endforeach()

# This one reads AMQP and no JSON, so it has a mutator of its own.
add_executable(frames_fuzz frames_fuzz.c ../server/frame_text.c ../server/transcript.c)
target_include_directories(frames_fuzz PRIVATE ..)
target_compile_definitions(frames_fuzz PRIVATE _XOPEN_SOURCE=700 SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(frames_fuzz PRIVATE server -fsanitize=fuzzer)
