/* Saves what a session shows: a picture, an animation, or a sequence diagram as text. The work is
 * done in slices, so `acklab render` and the window both use it. */
#pragma once

#include "window/session/session.h"

typedef enum {
    EXPORT_STAGE,
    EXPORT_SEQUENCE,
    EXPORT_WINDOW,
    EXPORT_PART_COUNT,
} ExportPart;

typedef enum {
    EXPORT_PNG,
    EXPORT_GIF,
    EXPORT_MERMAID, /* only of the sequence diagram */
    EXPORT_FORMAT_COUNT,
} ExportFormat;

extern const char *const EXPORT_ENDINGS[EXPORT_FORMAT_COUNT]; /* ".png" */

enum {
    LONGEST_PICTURE_SIDE = 8192,
    LONGEST_ANIMATION_SIDE = 2560,
    LONGEST_ANIMATION_S = 30,
};

typedef struct {
    ExportPart part;
    ExportFormat format;
    int width_px;
    int height_px;
    bool may_grow; /* a still picture of a long sequence diagram becomes taller */
    /* The page has just been opened for this export, which answers it correctly. A picture then
     * shows the key moment, and a sequence diagram the whole page. */
    bool answers_page;
} ExportOptions;

/* What is exported. It borrows everything. */
typedef struct {
    LessonSession *session;
    const Palette *palette;
    void (*draw_window)(void *context, Ui *ui, SDL_Surface *picture);
    void *context;
} ExportSource;

typedef enum {
    EXPORT_WORKING,
    EXPORT_SAVED,
    EXPORT_FAILED,
} ExportStatus;

typedef struct Export Export;

/* Nothing else may change the session until the export ends. The caller owns the result. */
Export *export_new(ExportSource source, ExportOptions options, const char *path);

/* It does not use the session, which may be gone. `export` may be NULL. */
void export_free(Export *export);

/* Does about one frame's work. The last slice writes the file. */
ExportStatus export_run_some(Export *export, Problems *problems);

/* An estimate, from 0 to 1. */
float export_progress(const Export *export);

/* What the saved file lacks, as a sentence without its full stop; NULL if nothing. */
const char *export_warning(const Export *export);

/* "talk.png" becomes "talk-03.png" for the third of twelve pages. `page` is from 0. */
const char *export_page_path(Arena *arena, const char *path, uint32_t page, uint32_t page_count);
