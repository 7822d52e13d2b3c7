# The libraries as WebAssembly. SDL is built without its own support for Emscripten, since the page
# shows the pixels and sends the input.
CC := emcc
AR := emar
SDL_CONFIG := $(HERE)web_sdl_config.h
SDL := $(call in,libsdl2/src,SDL.c SDL_assert.c SDL_dataqueue.c SDL_error.c SDL_hints.c SDL_list.c \
    SDL_log.c SDL_utils.c atomic/*.c cpuinfo/*.c file/*.c stdlib/*.c thread/*.c thread/generic/*.c \
    timer/*.c timer/unix/*.c render/SDL_render.c video/dummy/*.c \
    $(patsubst %,events/SDL_%.c,clipboardevents displayevents dropevents events gesture keyboard \
        mouse quit touch windowevents) \
    $(patsubst %,video/SDL_%.c,blit blit_0 blit_1 blit_A blit_N blit_auto blit_copy blit_slow \
        fillrect pixels rect shape stretch surface video yuv))

objects/libsdl2/%: FLAGS += -U__EMSCRIPTEN__ -DSDL_dynapi_h_ -DSDL_DYNAMIC_API=0
objects/libsdl2/src/video/SDL_fillrect.c.o: FLAGS += -O3 -msimd128
