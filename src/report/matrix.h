// The matrix and its history, in each format.
#pragma once

#include "judge/history.h"
#include "report/page.h"

// An object with its run, system and harness.
json_t *matrix_place_json(const MatrixRow *row);

// Renders of a Matrix.
void matrix_text(Buf *out, Style style, const void *matrix);
void matrix_json(Buf *out, Style style, const void *matrix);
void matrix_tsv(Buf *out, Style style, const void *matrix);

// Renders of a History.
void history_text(Buf *out, Style style, const void *history);
void history_json(Buf *out, Style style, const void *history);
void history_tsv(Buf *out, Style style, const void *history);
