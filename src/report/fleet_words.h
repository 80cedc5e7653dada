// The sentences that every format of a fleet shares. Each list names at most `most` things, and
// counts the rest.
#pragma once

#include "judge/fleet.h"
#include "report/remarks.h"

const char *wording_in(Language language, Wording wording); // NULL for none
const char *fleet_headline(Language language, const Fleet *fleet);
const char *group_heading(Language language, const FleetGroup *group, size_t most);
// The cause, what fails, what the machines share, and the next step.
Strings group_sentences(Language language, const Fleet *fleet, const FleetGroup *group,
                        size_t most);
const char *trait_text(Language language, const Trait *trait);
// What follows the groups: what is newly open, the machines with notes, damaged files, and waivers.
Remarks fleet_remarks(Language language, const Fleet *fleet, size_t most);

const char *note_name(NoteKind kind);
const char *note_sentence(Language language, const Fleet *fleet, const FleetNote *note);
// All that there is to say of one machine: its cause, what fails, what is newly open, its notes.
Strings machine_sentences(Language language, const Fleet *fleet, const FleetMachine *machine,
                          size_t most);
Strings ids_of(FleetChecks checks);
Strings labels_of(FleetMachines machines);
