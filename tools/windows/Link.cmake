# A Windows program either always has a console or never has one, so acklab is linked twice.
# acklab.exe has none, and is for a double click. acklab.com has one, and a terminal waits for it.
# For the command `acklab`, cmd and PowerShell choose .com before .exe.
enable_language(RC)
find_program(RSVG_CONVERT rsvg-convert REQUIRED)
find_program(ICOTOOL icotool REQUIRED)

set(svg ${PROJECT_SOURCE_DIR}/assets/install/acklab.svg)
foreach(size 16 24 32 48 256)
  list(APPEND icon_commands COMMAND ${RSVG_CONVERT} -w ${size} -o icon-${size}.png ${svg})
  list(APPEND icon_pictures --raw=icon-${size}.png)
endforeach()
add_custom_command(OUTPUT acklab.ico ${icon_commands}
                   COMMAND ${ICOTOOL} --create -o acklab.ico ${icon_pictures} DEPENDS ${svg} VERBATIM)

configure_file(${CMAKE_CURRENT_LIST_DIR}/acklab.rc.in acklab.rc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/acklab.rc PROPERTIES OBJECT_DEPENDS
    "${CMAKE_CURRENT_BINARY_DIR}/acklab.ico;${CMAKE_CURRENT_LIST_DIR}/acklab.manifest")
add_library(resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/acklab.rc)

add_executable(acklab-console main.c)
target_link_libraries(acklab-console PRIVATE cli)
set_target_properties(acklab-console PROPERTIES OUTPUT_NAME acklab SUFFIX .com
                      ARCHIVE_OUTPUT_NAME acklab-console)
set_target_properties(acklab PROPERTIES WIN32_EXECUTABLE ON)
foreach(program acklab acklab-console)
  target_link_libraries(${program} PRIVATE resources)
  # The stack is as large as on Linux, so the same files fit.
  target_link_options(${program} PRIVATE -municode -static -s LINKER:--stack,8388608)
endforeach()
