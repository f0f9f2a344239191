/* Tables of numbers in text files, and look-up in them. */
#pragma once

#include "case/text.h"

typedef struct wr_table {
    int rows, columns;
    double *values; /* [rows][columns] */
    int *line;      /* of each row in its file, for messages */
} wr_table;

/* One row a line, of `columns` numbers separated by commas, semicolons or blanks; 0 takes the count
 * from the first row. Blank lines, and comments from ! or #, are skipped. A table has at least one
 * row. After a failure there is nothing to free. */
wr_status wr_table_read(const char *path, int columns, wr_log *log, wr_table *table);
/* The same from lines `first` to `last` of a text, which it cuts up. */
wr_status wr_table_parse(wr_text *text, int first, int last, int columns, wr_table *table);
/* As wr_table_read, and column 0 is a time that must rise from row to row. */
wr_status wr_table_read_times(const char *path, int columns, wr_log *log, wr_table *table);
void wr_table_free(wr_table *table);

static inline const double *wr_table_row(const wr_table *table, int row)
{
    return table->values + (size_t)row * (size_t)table->columns;
}

/* `count` pairs, `stride` apart in both arrays. `x` must not fall. */
typedef struct wr_curve {
    const double *x, *y;
    int count, stride;
} wr_curve;

/* Linear between the pairs, and the end's value beyond either end. */
double wr_curve_at(wr_curve curve, double at);
/* The same for `column` against column 0. */
double wr_table_lookup(const wr_table *table, int column, double at);
