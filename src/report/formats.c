#include "report/formats.h"

const Format run_formats[] = {{"table", run_page}, {"md", run_page}, {"json", run_json}, {0}};

const Format diff_formats[] = {{"table", diff_page}, {"md", diff_page}, {"json", diff_json}, {0}};
