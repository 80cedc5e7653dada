// The checks as plain data, for the layers that may not include check/.
#pragma once

#include "model/catalogue.h"

Catalogue check_infos(void);
