/* What the program asks of the web page around it. library.js implements these functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `rgba` is the whole picture. Shows its rows from `top` up to `bottom`. */
void page_show_pixels(const uint32_t *rgba, int width_px, int height_px, int top, int bottom);

/* The title, the address after its "#", and whether the program wants the full screen. */
void page_show_state(const char *title, const char *address, bool full_screen);

/* A TextDrawer of gfx/fonts.h. */
float page_draw_text(const char *text, bool bold, int size_px, uint8_t *mask, int width_px);

/* Copies a link to `place`, such as "lesson=a&page=2". The link carries `json`, unless it is "". */
void page_share(const char *place, const char *json);

/* Downloads each file that the program has saved outside its data folder since the last call. */
void page_start_downloads(void);

typedef enum {
    PICK_FILE,
    PICK_FOLDER,
    PICK_PROGRESS,
} PickKind;

/* Shows the browser's file picker. Later, the page opens or imports what the user chose. */
void page_pick(PickKind kind);

/* Locks the open file until it is closed. False if it is locked already. */
bool page_try_lock(int descriptor);
