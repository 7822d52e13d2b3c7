#include "platform/browser.h"

#include <SDL.h>

bool browser_open(const char *address, Problems *problems) {
    return SDL_OpenURL(address) == 0 || problem_add(problems, "%s", SDL_GetError());
}
