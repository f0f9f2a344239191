#include "case/csv.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_LINES = 200, LONGEST_HEADER = 16384, LONGEST_NUMBER = 64 };

/* Moves a quoted cell down over its quotes. Returns what follows them, or null if they stay open.
 */
static char *unquote(char *cell, char **end, int *line)
{
    char *out = cell;
    for (char *c = cell + 1; *c; c++) {
        if (*c == '"' && *++c != '"') {
            *end = out;
            return c;
        }
        *line += *c == '\n';
        *out++ = (char)(*c == '\n' ? ' ' : *c);
    }
    return NULL;
}

/* A comment after a row begins with a blank, since a name may hold its mark. */
static char *end_of_cell(char *c, char separator)
{
    while (*c && *c != '\n' && *c != separator && !(*c == ' ' && c[1] == '!') &&
           strncmp(c, " # ", 3) != 0)
        c++;
    return c;
}

/* Cuts up the row at `*next`. Returns the number of cells up to the last that is not empty, of
 * which WR_CSV_MAX_COLUMNS are kept, or -1 if a quote stays open. */
static int split_row(char **next, int *line, char separator, char **cells)
{
    int filled = 0;
    for (int count = 0;; count++) {
        char *cell = *next + strspn(*next, " "), *quoted_end = NULL;
        char *rest = *cell == '"' ? unquote(cell, &quoted_end, line) : cell;
        if (!rest)
            return -1;
        char *end = end_of_cell(rest, separator);
        const bool more = *end == separator;
        *next = more ? end : end + strcspn(end, "\n");
        *line += **next == '\n';
        *next += **next != '\0';
        *end = '\0';
        if (quoted_end)
            memmove(quoted_end, rest, strlen(rest) + 1);
        cell = wr_trim(cell);
        if (count < WR_CSV_MAX_COLUMNS)
            cells[count] = cell;
        filled = *cell ? count + 1 : filled;
        if (!more)
            return filled;
    }
}

static void skip_line(wr_csv *csv)
{
    csv->next += strcspn(csv->next, "\n");
    csv->next += *csv->next != '\0';
    csv->next_line++;
}

static bool header_is_next(wr_csv *csv, wr_csv_header_test *is_header)
{
    for (const char *separator = ",;\t"; *separator; separator++) {
        char copy[LONGEST_HEADER], *next = copy;
        int line = 0;
        (void)snprintf(copy, sizeof copy, "%.*s", LONGEST_HEADER - 1, csv->next);
        const int count = split_row(&next, &line, *separator, csv->heading);
        csv->separator = *separator;
        if (count > 0 &&
            is_header(csv->heading, count < WR_CSV_MAX_COLUMNS ? count : WR_CSV_MAX_COLUMNS))
            return true;
    }
    return false;
}

static wr_status take_row(wr_csv *csv, char **cells, int *count)
{
    csv->line = csv->next_line;
    *count = split_row(&csv->next, &csv->next_line, csv->separator, cells);
    if (*count < 0)
        return wr_text_fail(&csv->text, csv->line, "has a quote that is never closed");
    if (*count > WR_CSV_MAX_COLUMNS)
        return wr_text_fail(&csv->text, csv->line, "has %d columns; the limit is %d", *count,
                            WR_CSV_MAX_COLUMNS);
    return WR_OK;
}

wr_status wr_csv_open(const char *path, wr_csv_header_test *is_header, wr_log *log, wr_csv *csv)
{
    char *string;
    *csv = (wr_csv){.text = {.path = strdup(path), .log = log}, .next_line = 1};
    if (!csv->text.path)
        return wr_out_of_memory(log);
    WR_TRY(wr_decode_file(path, log, &string));
    for (csv->next = csv->text.storage = string; *csv->next && csv->next_line <= MOST_TITLE_LINES;
         skip_line(csv))
        if (header_is_next(csv, is_header))
            return take_row(csv, csv->heading, &csv->columns);
    return WR_OK;
}

void wr_csv_free(wr_csv *csv)
{
    wr_text_free(&csv->text);
}

/* A comment that could also be a row, such as that of a turbine named #3, gets a notice. */
static bool skip_comment(wr_csv *csv)
{
    const char *start = csv->next + strspn(csv->next, " ");
    if (*start != '#' && *start != '!')
        return false;
    if (memchr(start, csv->separator, strcspn(start, "\n")))
        wr_text_notice(&csv->text, csv->next_line, "starts with %c, so it is skipped as a comment",
                       *start);
    skip_line(csv);
    return true;
}

wr_status wr_csv_next(wr_csv *csv, bool *found)
{
    int count = 0;
    while (count == 0 && *csv->next)
        if (!skip_comment(csv))
            WR_TRY(take_row(csv, csv->cell, &count));
    *found = count > 0;
    if (count > csv->columns)
        return wr_text_fail(
            &csv->text, csv->line, "has %d cells, but the header names %d%s", count, csv->columns,
            csv->separator == ',' ? "; a cell that holds a comma needs quotes" : "");
    for (int column = count; column < csv->columns; column++)
        csv->cell[column] = "";
    return WR_OK;
}

/* Such as 1,234 or 12.500, whose mark may part the thousands. */
static bool is_ambiguous(const char *cell)
{
    const char *digits = "0123456789";
    cell += *cell == '-' || *cell == '+';
    const size_t whole = strspn(cell, digits);
    return whole >= 1 && whole <= 3 && *cell != '0' && strlen(cell) == whole + 4 &&
           strspn(cell + whole + 1, digits) == 3;
}

/* The one point or comma in a cell, or 0. */
static char sole_mark(const char *cell)
{
    const char *mark = strpbrk(cell, ".,");
    return (char)(mark && !strpbrk(mark + 1, ".,") ? *mark : 0);
}

void wr_csv_learn(const char *cell, char *mark)
{
    if (!*mark && !is_ambiguous(cell))
        *mark = sole_mark(cell);
}

wr_status wr_csv_number(const wr_csv *csv, int line, const char *what, const char *cell, char mark,
                        double *value)
{
    const char own = sole_mark(cell), usual = csv->separator == ';' ? ',' : '.';
    if (strpbrk(cell, ".,") && (!own || own != (mark ? mark : usual)))
        return wr_text_fail(&csv->text, line,
                            "%s is '%.60s', where the decimal mark is taken to be a %s; save "
                            "numbers with that mark, and with none between the thousands",
                            what, cell, (mark ? mark : usual) == ',' ? "comma" : "point");
    char plain[LONGEST_NUMBER];
    const bool fits = snprintf(plain, sizeof plain, "%s", cell) < LONGEST_NUMBER;
    if (fits && own == ',')
        *strchr(plain, ',') = '.';
    return wr_text_real(&csv->text, line, what, fits ? plain : cell, value);
}
