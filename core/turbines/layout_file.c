#include "turbines/layout_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lists of words have a blank at each end. */
#define METRES " m metre metres meter meters "
#define DEGREES " deg degree degrees \xC2\xB0 "
#define OTHER_UNITS " km cm mm ft feet d rad radians "

static const struct {
    const char *heading, *spellings, *units;
} columns[WR_LAYOUT_COLUMNS] = {
    {"x", " x easting xposition xcoordinate ", METRES},
    {"y", " y northing yposition ycoordinate ", METRES},
    {"hub_height", " hubheight height ", METRES},
    {"diameter", " diameter rotordiameter ", METRES},
    {"thickness", " thickness ", METRES},
    {"yaw", " yaw yawangle ", DEGREES},
    {"tilt", " tilt tiltangle ", DEGREES},
    {"Ct_prime", " ctprime ", NULL},
    {"name", " name turbine turbinename id turbineid label ", NULL},
    {"template", " template ", NULL},
};

const char *wr_layout_heading(wr_layout_column column)
{
    return columns[column].heading;
}

enum { WORD_SIZE = 48, UNKNOWN = -1 };

typedef struct word {
    char text[WORD_SIZE];
} word;

/* The letters and digits of `length` bytes, in lower case, between two blanks. */
static word plain_word(const char *start, size_t length)
{
    word out = {" "};
    size_t used = 1;
    for (const char *c = start; c < start + length && used < WORD_SIZE - 2; c++)
        if (!strchr(" _-/.,#!()[]", *c))
            out.text[used++] = (char)wr_lower(*c);
    out.text[used] = ' ';
    return out;
}

/* A heading may end in a unit: "x (m)", "x [m]", "x_m" or "x/m". `*unit` is two blanks if not. */
static int column_headed(const char *heading, word *unit)
{
    size_t length = strcspn(heading, "([");
    const size_t all = strlen(heading);
    for (size_t n = length; length == all && n > 1; n--) {
        const word last = plain_word(heading + n, all - n);
        if (strchr(" _/", heading[n - 1]) && strstr(METRES DEGREES OTHER_UNITS, last.text))
            length = n - 1;
    }
    *unit = plain_word(heading + length, all - length);
    const word name = plain_word(heading, length);
    for (int column = 0; column < WR_LAYOUT_COLUMNS; column++)
        if (strstr(columns[column].spellings, name.text))
            return column;
    return UNKNOWN;
}

static bool names_x_and_y(char *const *cells, int count)
{
    bool x = false, y = false;
    for (int n = 0; n < count; n++) {
        word unit;
        const int column = column_headed(cells[n], &unit);
        x |= column == WR_LAYOUT_X;
        y |= column == WR_LAYOUT_Y;
    }
    return x && y;
}

/* `place` gets each column's place in the file, or UNKNOWN. */
static wr_status read_header(const wr_csv *csv, unsigned wanted, int place[WR_LAYOUT_COLUMNS])
{
    char ignored[WR_MESSAGE_SIZE / 2] = "";
    for (int n = 0; n < csv->columns; n++) {
        const char *heading = csv->heading[n];
        word unit;
        const int column = column_headed(heading, &unit);
        const bool again = column != UNKNOWN && place[column] != UNKNOWN;
        if (column == UNKNOWN || !(wanted >> column & 1) || (again && column == WR_LAYOUT_NAME)) {
            const size_t used = strlen(ignored);
            if (*heading)
                (void)snprintf(ignored + used, sizeof ignored - used, ", '%.40s'", heading);
            continue;
        }
        const char *units = columns[column].units;
        if (again)
            return wr_text_fail(&csv->text, csv->line,
                                "the columns '%.40s' and '%.40s' both give %s; keep one",
                                csv->heading[place[column]], heading, columns[column].heading);
        if (units && unit.text[1] != ' ' && !strstr(units, unit.text))
            return wr_text_fail(&csv->text, csv->line, "the column '%.40s' must be in %s", heading,
                                strstr(units, " m ") ? "metres" : "degrees");
        place[column] = n;
    }
    if (place[WR_LAYOUT_X] == UNKNOWN || place[WR_LAYOUT_Y] == UNKNOWN)
        return wr_text_fail(&csv->text, 0,
                            "has no header that names the columns x and y; begin it with a line "
                            "such as name,x,y");
    if (*ignored)
        wr_text_notice(&csv->text, csv->line, "these columns are not used: %s", ignored + 2);
    return WR_OK;
}

static const char *cell_at(const wr_csv *csv, int place)
{
    return place == UNKNOWN ? "" : csv->cell[place];
}

static wr_status take_row(wr_farm_layout *layout, const char *stem, const int *place)
{
    const wr_csv *csv = &layout->csv;
    wr_layout_row *row = &layout->rows[layout->count++];
    const char *name = cell_at(csv, place[WR_LAYOUT_NAME]);
    row->line = csv->line;
    row->template = cell_at(csv, place[WR_LAYOUT_TEMPLATE]);
    for (int column = 0; column < WR_LAYOUT_NUMBERS; column++)
        row->cell[column] = cell_at(csv, place[column]);
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F' || c - name == WR_LAYOUT_NAME_SIZE - 1)
            return wr_text_fail(&csv->text, row->line,
                                "the name must have at most %d bytes, and no control character",
                                WR_LAYOUT_NAME_SIZE - 1);
    if (strstr(" total totals sum mean average ", plain_word(name, strlen(name)).text))
        return wr_text_fail(&csv->text, row->line,
                            "the row '%s' is taken for a summary, not a turbine; remove it", name);
    if (*name)
        memcpy(row->name, name, strlen(name) + 1);
    else
        (void)snprintf(row->name, sizeof row->name, "%s%d", stem, layout->count);
    return WR_OK;
}

static wr_status read_numbers(wr_farm_layout *layout)
{
    wr_layout_row *end = layout->rows + layout->count;
    char mark = 0;
    for (const wr_layout_row *row = layout->rows; row < end; row++)
        for (int column = 0; column < WR_LAYOUT_NUMBERS; column++)
            wr_csv_learn(row->cell[column], &mark);
    for (wr_layout_row *row = layout->rows; row < end; row++)
        for (int column = 0; column < WR_LAYOUT_NUMBERS; column++) {
            row->number[column] = NAN;
            if (*row->cell[column] || column <= WR_LAYOUT_Y)
                WR_TRY(wr_csv_number(&layout->csv, row->line, columns[column].heading,
                                     row->cell[column], mark, &row->number[column]));
        }
    return WR_OK;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const wr_layout_row *)a)->name, ((const wr_layout_row *)b)->name);
}

static int by_line(const void *a, const void *b)
{
    return ((const wr_layout_row *)a)->line - ((const wr_layout_row *)b)->line;
}

static int by_position(const void *a, const void *b)
{
    const double *p = ((const wr_layout_row *)a)->number, *q = ((const wr_layout_row *)b)->number;
    for (int column = WR_LAYOUT_X; column <= WR_LAYOUT_HEIGHT; column++) {
        const double u = isnan(p[column]) ? 0 : p[column], v = isnan(q[column]) ? 0 : q[column];
        if (u != v)
            return u < v ? -1 : 1;
    }
    return 0;
}

static wr_status require_distinct(wr_farm_layout *layout, int (*order)(const void *, const void *),
                                  const char *what)
{
    wr_layout_row *rows = layout->rows;
    qsort(rows, (size_t)layout->count, sizeof *rows, order);
    for (int n = 1; n < layout->count; n++) {
        const int a = rows[n - 1].line, b = rows[n].line;
        if (order(&rows[n - 1], &rows[n]) == 0)
            return wr_text_fail(
                &layout->csv.text, a > b ? a : b,
                "this turbine has the same %s as that on line %d; give each its own", what,
                a > b ? b : a);
    }
    qsort(rows, (size_t)layout->count, sizeof *rows, by_line);
    return WR_OK;
}

static wr_status read_rows(wr_farm_layout *layout, wr_layout_request request)
{
    wr_csv *csv = &layout->csv;
    int place[WR_LAYOUT_COLUMNS];
    for (int column = 0; column < WR_LAYOUT_COLUMNS; column++)
        place[column] = UNKNOWN;
    WR_TRY(read_header(csv, request.columns, place));
    for (;;) {
        bool found;
        WR_TRY(wr_csv_next(csv, &found));
        if (!found)
            break;
        if (layout->count == request.most)
            return wr_text_fail(&csv->text, csv->line, "there can be at most %d turbines",
                                request.most);
        WR_TRY(take_row(layout, request.stem, place));
    }
    return layout->count > 0 ? WR_OK : wr_text_fail(&csv->text, 0, "has a header, but no turbines");
}

wr_status wr_farm_layout_read(const wr_config *config, wr_layout_request request, wr_log *log,
                              wr_farm_layout *layout)
{
    char path[WR_PATH_SIZE];
    *layout = (wr_farm_layout){.rows = calloc((size_t)request.most, sizeof *layout->rows)};
    if (!layout->rows)
        return wr_out_of_memory(log);
    WR_TRY(wr_path_from(path, log, config->folder, request.file));
    if (!wr_path_exists(path))
        return wr_config_fail(config, log, "WINDROW", request.key,
                              "names %s, but there is no such file", path);
    WR_TRY(wr_csv_open(path, names_x_and_y, log, &layout->csv));
    WR_TRY(read_rows(layout, request));
    WR_TRY(read_numbers(layout));
    WR_TRY(require_distinct(layout, by_name, "name"));
    return require_distinct(layout, by_position, "position");
}

void wr_farm_layout_free(wr_farm_layout *layout)
{
    wr_csv_free(&layout->csv);
    free(layout->rows);
}
