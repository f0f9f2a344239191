/* Tables with a header, as spreadsheets save them. */
#pragma once

#include "case/text.h"

enum { WR_CSV_MAX_COLUMNS = 256 };

/* A reader that goes from row to row. The cells last until it is freed. */
typedef struct wr_csv {
    wr_text text; /* for messages; it has no lines */
    char separator;
    char *heading[WR_CSV_MAX_COLUMNS];
    int columns;
    char
        *cell[WR_CSV_MAX_COLUMNS]; /* of the row in hand: trimmed, unquoted, empty if it has none */
    int line;                      /* on which that row, or at first the header, begins */
    char *next;
    int next_line;
} wr_csv;

typedef bool wr_csv_header_test(char *const *cells, int count);

/* The header is the first row that passes the test with commas, semicolons or tabs between its
 * cells. Without one, `columns` is 0. Free the reader after a failure too. */
wr_status wr_csv_open(const char *path, wr_csv_header_test *is_header, wr_log *log, wr_csv *csv);
void wr_csv_free(wr_csv *csv);

/* Goes to the next row that is neither empty nor a comment. At the end, `*found` is false. */
wr_status wr_csv_next(wr_csv *csv, bool *found);

/* 1.234 and 1,234 can each be read in two ways, so numbers are read after all of them have been
 * shown to `wr_csv_learn`, which keeps in `*mark`, at first 0, the decimal mark that they prove. */
void wr_csv_learn(const char *cell, char *mark);
wr_status wr_csv_number(const wr_csv *csv, int line, const char *what, const char *cell, char mark,
                        double *value);
