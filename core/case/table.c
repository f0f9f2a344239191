#include "case/table.h"

#include "base/interpolation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the lines that hold rows. A number takes at least a byte, which bounds their count. */
typedef struct extent {
    size_t rows, bytes, longest;
} extent;

/* A spreadsheet's failed cell, such as #N/A, must not turn its row into a comment. */
static bool starts_with_failed_cell(const char *line)
{
    static const char *const marks[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                        "#NUM!", "#NAME?",  "#NULL!"};
    for (size_t n = 0; n < sizeof marks / sizeof *marks; n++)
        if (strncmp(line, marks[n], strlen(marks[n])) == 0)
            return true;
    return false;
}

/* Spreadsheets write semicolons where the comma is the decimal mark. A line with both is left to be
 * refused. */
static void replace_semicolons(char *line)
{
    if (strchr(line, ','))
        return;
    for (char *c = strchr(line, ';'); c; c = strchr(c, ';'))
        *c = ',';
}

/* Takes off the comments, and empties a row of bare commas, as spreadsheets leave them. */
static extent measure(wr_text *text, int first, int last)
{
    extent size = {0};
    for (int n = first; n <= last; n++) {
        const char *marks = starts_with_failed_cell(text->line[n]) ? "" : "!#";
        char *line = text->line[n] = wr_cut_comment(text->line[n], marks);
        replace_semicolons(line);
        if (line[strspn(line, ", ")] == '\0')
            *line = '\0';
        const size_t length = strlen(line);
        size.rows += length > 0;
        size.bytes += length;
        size.longest = length > size.longest ? length : size.longest;
    }
    return size;
}

static wr_status add_row(wr_text *text, int line, char **words, int capacity, wr_table *table)
{
    if (strchr(text->line[line], ';'))
        return wr_text_fail(text, line,
                            "has both commas and semicolons; the decimal mark must be a point");
    int count = wr_split(text->line[line], words, capacity);
    for (int column = 0; column < count; column++)
        words[column] = wr_trim(wr_unquote(words[column]));
    while (count > 0 && *words[count - 1] == '\0')
        count--;
    if (count == 0)
        return WR_OK;
    if (table->rows == 0 && !strpbrk(words[0], "0123456789") && *words[0] != '\0')
        return wr_text_fail(
            text, line,
            "starts with '%.60s', not with a number; put a ! before a title or a header", words[0]);
    if (table->columns == 0)
        table->columns = count;
    if (count != table->columns)
        return wr_text_fail(text, line, "has %d value%s, where %d are needed", count,
                            count == 1 ? "" : "s", table->columns);

    double *row = table->values + (size_t)table->rows * (size_t)count;
    for (int column = 0; column < count; column++) {
        if (wr_parse_real(words[column], &row[column]))
            continue;
        char what[32];
        (void)snprintf(what, sizeof what, "column %d", column + 1);
        return wr_text_real(text, line, what, words[column], &row[column]);
    }
    table->line[table->rows++] = line;
    return WR_OK;
}

static wr_status no_rows(const wr_text *text, int first)
{
    return wr_text_fail(text, first > 1 ? first : 0, "has no rows of numbers");
}

wr_status wr_table_parse(wr_text *text, int first, int last, int columns, wr_table *table)
{
    *table = (wr_table){.columns = columns};
    last = last < text->count ? last : text->count;
    const extent size = measure(text, first, last);
    if (size.rows == 0)
        return no_rows(text, first);

    table->values = calloc(size.bytes + 1, sizeof *table->values);
    table->line = calloc(size.rows, sizeof *table->line);
    char **words = malloc((size.longest + 1) * sizeof *words);
    wr_status status = table->values && table->line && words ? WR_OK : wr_out_of_memory(text->log);
    for (int n = first; n <= last && status == WR_OK; n++)
        if (*text->line[n])
            status = add_row(text, n, words, (int)size.longest + 1, table);
    free(words);
    if (status == WR_OK && table->rows == 0)
        status = no_rows(text, first);
    if (status != WR_OK)
        wr_table_free(table);
    return status;
}

static wr_status check_times_rise(const wr_text *text, const wr_table *table)
{
    for (int row = 1; row < table->rows; row++) {
        const double time = wr_table_row(table, row)[0], before = wr_table_row(table, row - 1)[0];
        if (time <= before)
            return wr_text_fail(text, table->line[row],
                                "the time %.15g does not come after %.15g on line %d; times must "
                                "rise from row to row",
                                time, before, table->line[row - 1]);
    }
    return WR_OK;
}

static wr_status read_table(const char *path, int columns, bool timed, wr_log *log, wr_table *table)
{
    *table = (wr_table){0};
    wr_text text;
    WR_TRY(wr_text_read(path, log, &text));
    wr_status status = wr_table_parse(&text, 1, text.count, columns, table);
    if (status == WR_OK && timed)
        status = check_times_rise(&text, table);
    if (status != WR_OK)
        wr_table_free(table);
    wr_text_free(&text);
    return status;
}

wr_status wr_table_read(const char *path, int columns, wr_log *log, wr_table *table)
{
    return read_table(path, columns, false, log, table);
}

wr_status wr_table_read_times(const char *path, int columns, wr_log *log, wr_table *table)
{
    return read_table(path, columns, true, log, table);
}

void wr_table_free(wr_table *table)
{
    free(table->values);
    free(table->line);
    memset(table, 0, sizeof *table);
}

double wr_curve_at(wr_curve curve, double at)
{
    const double *x = curve.x, *y = curve.y;
    const size_t stride = curve.stride;
    size_t low = 0, high = curve.count - 1;
    if (!(at > x[0])) /* NaN too */
        return y[0];
    if (at >= x[high * stride])
        return y[high * stride];
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (x[middle * stride] <= at)
            low = middle;
        else
            high = middle;
    }
    low *= stride, high *= stride;
    return wr_between(y[low], y[high], (at - x[low]) / (x[high] - x[low]));
}

double wr_table_lookup(const wr_table *table, int column, double at)
{
    return wr_curve_at(
        (wr_curve){table->values, table->values + column, table->rows, table->columns}, at);
}
