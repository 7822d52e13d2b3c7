#include "platform/clipboard.h"

#include <SDL.h>

void clipboard_write(const char *text) {
    SDL_SetClipboardText(text);
}

void clipboard_read(Text *out) {
    char *text = SDL_GetClipboardText();
    text_add(out, text);
    SDL_free(text);
}
