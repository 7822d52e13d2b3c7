# Links the two programs of the browser build. sim/CMakeLists.txt includes this file.
set(library ${CMAKE_CURRENT_LIST_DIR}/library.js)
set(shared_options --js-library ${library} -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB
                   -sINITIAL_MEMORY=64MB -sWASM_BIGINT)

# The command line, for Node. The tests compare its output with that of the native program.
target_link_options(acklab PRIVATE ${shared_options} -O1 -sENVIRONMENT=node -sNODERAWFS
                    -sEXIT_RUNTIME)

# The window. tools/web/bundle.mjs puts it in one file with the page and the lessons.
file(STRINGS ${CMAKE_CURRENT_SOURCE_DIR}/browser/browser.h declarations REGEX "^[a-z].*browser_")
list(JOIN declarations " " declarations)
string(REGEX MATCHALL "browser_[a-z_]+" exports "${declarations}")
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)
add_executable(acklab-page browser/browser.c)
target_link_libraries(acklab-page PRIVATE browser)
target_link_options(acklab-page PRIVATE ${shared_options} --no-entry -sENVIRONMENT=web -sMODULARIZE
                    -sEXPORT_NAME=startModule -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM
                    -sEXPORTED_FUNCTIONS=${exports},_free
                    -sEXPORTED_RUNTIME_METHODS=FS,stringToNewUTF8,UTF8ToString)
set_target_properties(acklab acklab-page PROPERTIES LINK_DEPENDS ${library})
