# Builds for 64-bit Windows with MinGW. ACKLAB_LIBRARIES is what tools/cross/libraries has printed.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ACKLAB_LIBRARIES)

# No library of the build machine's own may be found.
set(ENV{PKG_CONFIG_LIBDIR} ${ACKLAB_LIBRARIES}/lib/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")
set(CMAKE_FIND_ROOT_PATH ${ACKLAB_LIBRARIES})
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# MinGW's own macros, such as isfinite, raise this warning. The native build still gives it.
set(CMAKE_C_FLAGS_INIT -Wno-float-conversion)
