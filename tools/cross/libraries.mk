# Compiles the parts that acklab uses of each library, into one archive. The script `libraries`
# runs it in an empty folder. It leaves include/, lib/libacklab-cross.a, and a file for pkg-config
# under each library's usual name.
#
# TARGET.mk sets CC, AR, SDL (its source files) and SDL_CONFIG (the header that replaces SDL's slow
# configure step). It may add to FLAGS, and set PUBLIC_FLAGS and SYSTEM_LIBS for acklab's own build.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH := $(SOURCES)
.DEFAULT_GOAL := lib/libacklab-cross.a
in = $(patsubst $(SOURCES)/%,%,$(wildcard $(addprefix $(SOURCES)/$(1)/,$(2))))

FLAGS = -Os -w -DNDEBUG -Iinclude -I$(SOURCES)/freetype/include $(PUBLIC_FLAGS)
include $(HERE)$(TARGET).mk

FREETYPE := $(call in,freetype/src,$(patsubst %,base/ft%.c,base bbox bitmap debug glyph init mm \
    stroke system) autofit/autofit.c cff/cff.c psaux/psaux.c pshinter/pshinter.c psnames/psnames.c \
    sfnt/sfnt.c smooth/smooth.c truetype/truetype.c)
PCRE2 := $(filter-out %_dftables.c %_fuzzsupport.c %_test.c %_jit_match.c %_jit_misc.c \
    %_printint.c %_ucptables.c %_dfa_match.c %_convert.c %_substitute.c %_serialize.c, \
    $(call in,pcre2/src,pcre2_*.c))
PNG := $(filter-out %/pngtest.c,$(call in,libpng1.6,png*.c))
ZLIB := $(addprefix zlib/,adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
GIF := $(addprefix giflib/,egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
OTHERS := harfbuzz/src/harfbuzz.cc libsdl2-ttf/SDL_ttf.c cjson/cJSON.c utf8proc/utf8proc.c
OBJECTS := $(patsubst %,objects/%.o,$(OTHERS) $(SDL) $(FREETYPE) $(PCRE2) $(PNG) $(ZLIB) $(GIF)) \
    objects/pcre2/tables.c.o

objects/libsdl2-ttf/%: FLAGS += -DTTF_USE_HARFBUZZ=1 -I$(SOURCES)/harfbuzz/src
objects/harfbuzz/%: FLAGS += -DHB_TINY -DHAVE_FREETYPE -fno-exceptions -fno-rtti \
    -fno-threadsafe-statics
objects/freetype/%: FLAGS += -DFT2_BUILD_LIBRARY '-DFT_CONFIG_MODULES_H=<freetype_modules.h>'
objects/pcre2/%: FLAGS += -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_PCRE2_8 \
    -DSUPPORT_UNICODE -Iinclude/pcre2 -I$(SOURCES)/pcre2/src

# giflib has no file for pkg-config. CMake looks for it as libgif.a.
lib/libacklab-cross.a: $(OBJECTS)
	mkdir -p lib/pkgconfig
	for name in sdl2 SDL2_ttf libcjson libpcre2-8 libpng libutf8proc; do \
	    printf 'Name: %s\nDescription:\nVersion: 2.0.18\nCflags: %s\nLibs: %s\n' $$name \
	        '-I$${pcfiledir}/../../include $(PUBLIC_FLAGS)' \
	        '-L$${pcfiledir}/.. -lacklab-cross $(SYSTEM_LIBS)' >lib/pkgconfig/$$name.pc; \
	done
	ln -sf $(@F) lib/libgif.a
	rm -f $@.new
	$(AR) qcs $@.new $^
	mv $@.new $@

objects/%.o: % | include
	mkdir -p $(@D)
	$(CC) $(FLAGS) -c $< -o $@

pcre2/tables.c:
	mkdir -p $(@D)
	cp $(SOURCES)/pcre2/src/pcre2_chartables.c.dist $@

include:
	mkdir -p $@.new/cjson $@.new/pcre2 $@.new/freetype/config
	cd $(SOURCES) && cp libsdl2/include/*.h libsdl2-ttf/SDL_ttf.h libpng1.6/png*.h zlib/zlib.h \
	    zlib/zconf.h utf8proc/utf8proc.h giflib/gif_lib.h '$(CURDIR)/$@.new'
	cp $(SDL_CONFIG) $@.new/SDL_config.h
	cp $(SOURCES)/cjson/cJSON.h $@.new/cjson
	cp $(SOURCES)/libpng1.6/scripts/pnglibconf.h.prebuilt $@.new/pnglibconf.h
	cp $(SOURCES)/pcre2/src/pcre2.h.generic $@.new/pcre2.h
	cp $(SOURCES)/pcre2/src/config.h.generic $@.new/pcre2/config.h
	grep -v '^#define FT_CONFIG_OPTION_\(USE_ZLIB\|USE_LZW\|SVG\|MAC_FONTS\)' \
	    $(SOURCES)/freetype/include/freetype/config/ftoption.h >$@.new/freetype/config/ftoption.h
	grep -E '(autofit|tt_driver|cff_driver|psaux|psnames|pshinter|sfnt|smooth)_' \
	    $(SOURCES)/freetype/include/freetype/config/ftmodule.h >$@.new/freetype_modules.h
	mv $@.new $@
