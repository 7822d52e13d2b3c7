# Each part is one library, made from one folder. It may include what it names here, and what those
# include.
function(acklab_library name folders)
  list(TRANSFORM folders APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
  target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wconversion>
                         $<$<BOOL:${EMSCRIPTEN}>:-Wno-enum-float-conversion -Wno-missing-field-initializers>)
endfunction()

function(acklab_part name)
  acklab_library(${name} ${name} ${ARGN})
endfunction()

acklab_part(base m PkgConfig::UTF8PROC)
target_compile_definitions(base PUBLIC ACKLAB_VERSION="${PROJECT_VERSION}")

# The headers in platform/ have two halves of an implementation. The second half may use SDL.
if(UNIX)
  acklab_library(platform "platform/common;platform/posix" base)
  target_compile_definitions(platform PRIVATE _XOPEN_SOURCE=700)
  set(ui_folders platform/desktop platform/desktop_unix)
elseif(WIN32)
  acklab_library(platform "platform/common;platform/windows" base)
  target_compile_definitions(platform PUBLIC WIN32_LEAN_AND_MEAN NOMINMAX _WIN32_WINNT=0x0A00)
  set(ui_folders platform/desktop platform/desktop_windows)
else()
  message(FATAL_ERROR "sim/platform has no implementation for ${CMAKE_SYSTEM_NAME}")
endif()
if(EMSCRIPTEN)
  set(ui_folders platform/web)
endif()

acklab_part(json platform PkgConfig::CJSON)
acklab_part(broker base)
acklab_part(wire broker json)
acklab_part(scenario wire PkgConfig::PCRE2)
file(GLOB client_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/clients/*.json)
set(embed_clients ${CMAKE_CURRENT_SOURCE_DIR}/scenario/clients/embed_clients.cmake)
add_custom_command(
  OUTPUT client_files.c DEPENDS ${client_files} ${embed_clients}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/assets/clients
          -DOUT=${CMAKE_CURRENT_BINARY_DIR}/client_files.c -P ${embed_clients})
target_sources(scenario PRIVATE client_files.c)
acklab_part(world scenario)
acklab_part(history world)
acklab_part(explain world)
acklab_part(tutor history explain)
acklab_part(sandbox tutor)
acklab_part(scene history explain)

if(ACKLAB_SERVER)
  acklab_library(platform_net platform/libevent platform PkgConfig::LIBEVENT)
  target_compile_definitions(platform_net PRIVATE _XOPEN_SOURCE=700 _DEFAULT_SOURCE
                                          PUBLIC ACKLAB_SERVER)
  acklab_part(server history platform_net PkgConfig::RABBITMQ)
  acklab_part(program server explain)
  set_property(SOURCE tutor/labs/lab.c APPEND PROPERTY COMPILE_DEFINITIONS ACKLAB_SERVER)
endif()

if(NOT ACKLAB_PROGRAM)
  return()
endif()

acklab_library(platform_ui "${ui_folders}" platform PkgConfig::SDL)
if(FONTCONFIG_FOUND)
  target_link_libraries(platform_ui PUBLIC PkgConfig::FONTCONFIG)
  target_compile_definitions(platform_ui PRIVATE HAVE_FONTCONFIG)
endif()

acklab_part(gfx platform_ui PkgConfig::PNG GIF::GIF)
acklab_part(window sandbox scene gfx)
acklab_part(cli window $<TARGET_NAME_IF_EXISTS:program>)

add_executable(acklab main.c)
target_link_libraries(acklab PRIVATE cli)

# Only the browser build uses this part, but it is plain C, so the linter checks it everywhere.
acklab_part(browser window)
set_target_properties(browser PROPERTIES EXCLUDE_FROM_ALL ON)
if(EMSCRIPTEN)
  include(platform/web/Link.cmake)
endif()

# The program looks for its lessons and assets beside itself, in the build tree as when installed.
include(GNUInstallDirs)
file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/acklab)
target_compile_definitions(platform_ui PRIVATE ACKLAB_SHARE_FROM_BIN="${share_from_bin}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/acklab)
foreach(folder lessons assets)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/acklab/${folder}
       SYMBOLIC)
endforeach()

if(WIN32)
  include(${PROJECT_SOURCE_DIR}/tools/windows/Link.cmake)
endif()
