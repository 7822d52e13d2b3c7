/* The folder that the Open or Save dialog shows, and what is in it. */
#pragma once

#include "platform/file_dialog.h"

enum {
    MAX_CHOOSER_ENTRIES = 1000 /* typing the start of a name finds the others */
};

typedef struct {
    const char *path;
    bool is_folder;
} ChooserEntry;

typedef ARRAY(ChooserEntry) ChooserEntries;

/* Zeroed, it is closed. It owns everything in it. */
typedef struct {
    FilePurpose purpose; /* FILE_NOT_WANTED while it is closed */
    char ending[16];     /* of the files that it lists: ".json" */
    Text folder;         /* where a typed name is; it stays for the next dialog */
    Text warned;         /* the file that the user has been warned about replacing */

    /* file_chooser_follow keeps these up to date. */
    const char *listed;  /* the folder, or another one while the user types a whole path */
    const char *trouble; /* why that cannot be read, or NULL */
    ChooserEntries all;  /* folders first */
    ChooserEntries shown;
    uint32_t left_out;
    Arena arena;
} FileChooser;

/* With no folder in `path`, it shows the latest one again, or else the working folder. */
void file_chooser_open(FileChooser *chooser, FilePurpose purpose, const char *path);
void file_chooser_enter(FileChooser *chooser, const char *folder);
void file_chooser_free(FileChooser *chooser);

/* The path that the typed text means, in the arena. */
const char *file_chooser_path(const FileChooser *chooser, Arena *arena, const char *typed);

/* Lists the folder of the typed path. For opening, it shows only names that begin as typed. */
void file_chooser_follow(FileChooser *chooser, const char *typed);

/* Whether the name has the chooser's ending, in capitals or not. */
bool file_chooser_lists(const FileChooser *chooser, const char *path);
