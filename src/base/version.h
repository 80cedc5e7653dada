// The build writes these.
#pragma once

extern const char program_version[];
extern const char program_commit[];     // "unknown" outside a checkout or a source release
extern const char program_build_date[]; // the commit's, so that a build can be repeated
