// Files from before `na_kind` say why a check is n/a only in its detail.
#pragma once

#include "model/snapshot.h"

// NA_UNSAID for a detail that no such file has.
NaKind na_kind_of_detail(Detail detail);
