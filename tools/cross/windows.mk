# The libraries for 64-bit Windows, with MinGW. They are linked into the program, so it needs no DLL.
CC := x86_64-w64-mingw32-gcc
AR := x86_64-w64-mingw32-ar
SDL_CONFIG := $(HERE)windows_sdl_config.h
SDL := $(call in,libsdl2/src,SDL.c SDL_assert.c SDL_dataqueue.c SDL_error.c SDL_hints.c SDL_list.c \
    SDL_log.c SDL_utils.c atomic/*.c cpuinfo/*.c file/*.c stdlib/*.c thread/*.c timer/*.c misc/*.c \
    core/windows/SDL_windows.c thread/generic/SDL_syscond.c render/SDL_render.c \
    $(addsuffix /windows/*.c,filesystem loadso misc thread timer video) \
    $(patsubst %,events/SDL_%.c,clipboardevents displayevents dropevents events gesture keyboard \
        mouse quit touch windowevents) \
    $(patsubst %,video/SDL_%.c,blit blit_0 blit_1 blit_A blit_N blit_auto blit_copy blit_slow \
        clipboard fillrect pixels rect shape stretch surface video yuv))

PUBLIC_FLAGS := -DSDL_MAIN_HANDLED -DCJSON_HIDE_SYMBOLS -DPCRE2_STATIC -DUTF8PROC_STATIC
SYSTEM_LIBS := -lgdi32 -limm32 -lole32 -loleaut32 -luuid -lversion -lwinmm

# With no dlopen, SDL leaves out the table of all its functions, and so needs only some of them.
objects/libsdl2/%: FLAGS += -DDYNAPI_NEEDS_DLOPEN
objects/libsdl2/src/video/SDL_fillrect.c.o: FLAGS += -O2
