# Writes OUT, a C file that holds the "client" object of each file in FOLDER. So a scenario can be
# read without a look at the disk. Run it with `cmake -DFOLDER=... -DOUT=... -P`.
file(GLOB paths ${FOLDER}/*.json)
foreach(path ${paths})
  file(READ ${path} text)
  string(JSON order GET "${text}" order)
  string(JSON client GET "${text}" client)
  string(JSON name GET "${client}" name)
  string(JSON library ERROR_VARIABLE is_library GET "${text}" extends)
  if(is_library)
    set(library ${name})
  else()
    file(READ ${FOLDER}/${library}.json library)
    string(JSON library GET "${library}" client name)
  endif()
  string(REGEX REPLACE "\n *" "" client "${client}")
  string(HEX "${client}" bytes)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  list(APPEND rows "    /* ${order} */ {\"${name}\", \"${library}\", \"${bytes}\"},\n")
endforeach()
list(SORT rows COMPARE NATURAL)
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT ${OUT} @ONLY CONTENT [[
#include "scenario/clients/client_profile.h"

const ClientFile CLIENT_FILES[] = {
@rows@    {0},
};
]])
