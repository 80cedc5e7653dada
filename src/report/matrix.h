// The matrix and its history, in each format. Every function here is a Render.
#pragma once

#include "judge/history.h"
#include "report/page.h"

// Of a Matrix.
void matrix_text(Buf *out, Style style, const void *matrix);
void matrix_json(Buf *out, Style style, const void *matrix);
void matrix_tsv(Buf *out, Style style, const void *matrix);

// Of a History.
void history_text(Buf *out, Style style, const void *history);
void history_json(Buf *out, Style style, const void *history);
void history_tsv(Buf *out, Style style, const void *history);
