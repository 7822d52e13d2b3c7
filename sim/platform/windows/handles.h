/* Opening files, and the errors of Windows. */
#pragma once

#include <windows.h>
#undef SEVERITY_ERROR /* base/problems.h has this name too */

#include "base/problems.h"

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* `error` is a code of GetLastError, or 0. Any other than 0 is added as the system's sentence. */
bool succeeded(DWORD error, Problems *problems);

/* The error of the call that has just returned `result`, or 0. */
static inline DWORD error_of(BOOL result) {
    return result ? 0 : GetLastError();
}

static inline bool is_missing(DWORD error) {
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
}

/* A file that is open elsewhere often cannot be opened or replaced, and a virus scanner opens every
 * new file for a moment. This sleeps briefly and returns true, until a few seconds have passed. */
bool wait_to_retry(uint32_t *attempts);

/* Calls CreateFileW, and follows links. Returns an error, or 0. With no `access`, it opens a folder
 * too. */
DWORD open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation, HANDLE *handle);
