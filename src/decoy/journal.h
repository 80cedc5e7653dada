// The record of what a run makes outside its stage, written before each thing is made.
//
// A sandbox that can write to the stage can write the journal too. So it is only a list of places
// to look: a thing is removed when it proves to be ours, by its name or by what it holds.
#pragma once

#include "os/os.h"

typedef enum {
    MADE_NAMED = 'n',  // a file or a tree with the stage's id in its name
    MADE_FOLDER = 'd', // removed only when it is empty
    MADE_FILE = 'f',   // removed only while it holds nothing but our lines
    MADE_SOCKET = 's', // removed only when nothing listens on it
} MadeKind;

typedef struct {
    MadeKind kind;
    uint64_t inode;   // 0 for a file that the worker may create
    const char *path; // absolute, and with no link in it
} Made;

// The mirror's journal ends with its process. So a process outside shares this copy of it.
typedef struct {
    char id[64];
    size_t length;
    char records[1 << 20];
} JournalCopy;

typedef struct {
    const char *folder, *id; // of the stage
    OsFd fd;                 // locked while the run lives
    LIST(Made) made;
    JournalCopy *copy; // or NULL
} Journal;
typedef LIST(Journal) Journals;

typedef struct {
    Strings removed; // stages, and things outside them
    Strings left;    // what couldn't be removed, each with the reason
    bool has_failed; // some of that is still ours
} Cleaning;

// Makes a new stage folder in `parent`, with its journal.
int journal_open(const char *parent, Journal *journal);
int journal_add(Journal *journal, Made made);
const char *journal_path(const Journal *journal);
// Removes all that it lists, and then the stage.
void journal_undo(Journal *journal, Cleaning *cleaning);
// Removes all that a copy lists.
void journal_undo_copy(const JournalCopy *copy);
// The stages in `parent` that are this user's, with their journals still unread.
int journal_find_all(const char *parent, Journals *journals);
// The same as journal_undo for one of those. -EAGAIN while its run lives, -EPROTO if it is damaged.
int journal_sweep_one(Journal *journal, Cleaning *cleaning);
// That for each of them.
int journal_sweep(const char *parent, Cleaning *cleaning);
