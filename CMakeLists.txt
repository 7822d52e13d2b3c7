cmake_minimum_required(VERSION 3.19)
project(acklab VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "An interactive simulator of RabbitMQ acknowledgements")

option(ACKLAB_PROGRAM "Build the program. With OFF, build only the parts that need no SDL" ON)
option(ACKLAB_TESTS "Build the tests. Unless the build type is Release, everything gets ASan and UBSan" OFF)
option(ACKLAB_FUZZ "Build the fuzz targets, under ASan and UBSan; needs clang" OFF)
include(CMakeDependentOption)
cmake_dependent_option(ACKLAB_SERVER "Talk to real AMQP programs; needs libevent and rabbitmq-c" ON
                       "CMAKE_SYSTEM_NAME STREQUAL Linux" OFF)
option(ACKLAB_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The model is many small functions in many files; inlining across them is most of its speed.
# For the browser, Emscripten's own optimiser does that after the link.
if(EMSCRIPTEN)
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -msimd128")
elseif(NOT CMAKE_CROSSCOMPILING)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra $<$<BOOL:${ACKLAB_WERROR}>:-Werror>)
endif()
if(ACKLAB_FUZZ)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
if(ACKLAB_TESTS AND CMAKE_BUILD_TYPE STREQUAL Release)
  # Optimising at link time takes too long to do for every test program. So each object also holds
  # its own optimised code, which the tests use. The program that they run is linked as it ships.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-ffat-lto-objects>)
  set(ACKLAB_TEST_LINK_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-lto>)
elseif(ACKLAB_TESTS OR ACKLAB_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
if(ACKLAB_PROGRAM)
  pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
  find_package(GIF 5 REQUIRED)
  pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf>=2.0.18)
  pkg_check_modules(FONTCONFIG IMPORTED_TARGET fontconfig)
endif()

if(ACKLAB_SERVER)
  pkg_check_modules(LIBEVENT REQUIRED IMPORTED_TARGET libevent)
  pkg_check_modules(RABBITMQ REQUIRED IMPORTED_TARGET librabbitmq)
endif()

add_subdirectory(sim)
if(ACKLAB_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
  include(assets/install/Install.cmake)
  add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
  add_subdirectory(tests/clients EXCLUDE_FROM_ALL)
endif()
if(ACKLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ACKLAB_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
