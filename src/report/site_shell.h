// Puts the files of site/ and a page's data together.
#pragma once

#include "report/page.h"
#include "report/site_pool.h"

#define SITE_PLAIN_STYLE ((Style){.width = 100})

typedef struct {
    const char *folder; // in site/, with the page's main.js and page.css
    const char *title;
    const char *without_script; // plain lines, for a reader that runs no script
    Ref root;                   // the value that the script starts from
} SitePage;

void site_write(Buf *out, const Pool *pool, SitePage page);
