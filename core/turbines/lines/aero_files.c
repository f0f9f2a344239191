#include "turbines/lines/aero_files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LESGO_POLAR_HEADER = 14, MOST_COLUMNS = 64 };

/* The first words of a line, which is left whole. Those that it lacks are empty. */
typedef struct opening {
    char storage[256];
    char *word[WR_POLAR_COLUMNS];
} opening;

static void open_line(const char *line, opening *start)
{
    (void)snprintf(start->storage, sizeof start->storage, "%s", line);
    char *empty = start->storage + strlen(start->storage);
    for (int n = 0; n < WR_POLAR_COLUMNS; n++)
        start->word[n] = empty;
    (void)wr_split(wr_cut_comment(start->storage, "!#"), start->word, WR_POLAR_COLUMNS);
}

/* AeroDyn writes a setting as `value name`. Returns the first line that sets `name`, or 0. */
static int find_setting(const wr_text *text, const char *name, opening *setting)
{
    for (int line = 1; line <= text->count; line++) {
        open_line(text->line[line], setting);
        if (wr_same_word(setting->word[1], name))
            return line;
    }
    return 0;
}

/* The first line after `line` that is neither blank nor a comment; past the end if none is. */
static int next_content(const wr_text *text, int line)
{
    for (line++; line <= text->count; line++) {
        const char first = text->line[line][strspn(text->line[line], ", ")];
        if (first && first != '!' && first != '#')
            break;
    }
    return line;
}

/* Reads, from below line `above`, as many rows as the setting `name` says. */
static wr_status read_counted_rows(wr_text *text, const char *name, int above, wr_table *table)
{
    opening setting;
    const int line = find_setting(text, name, &setting);
    int rows, last = above;
    WR_TRY(wr_text_int(text, line, name, setting.word[0], &rows));
    if (rows < 1)
        return wr_text_fail(text, line, "%s is %d; it must be at least 1", name, rows);
    for (int row = 0; row < rows; row++) {
        last = next_content(text, last);
        if (last > text->count)
            return wr_text_fail(text, line, "%s is %d, but only %d rows follow", name, rows, row);
    }
    return wr_table_parse(text, above + 1, last, 0, table);
}

/* Leaves only `columns`, in their order. */
static wr_status keep_columns(const wr_text *text, wr_table *table, const int *columns, int count)
{
    for (int n = 0; n < count; n++)
        if (columns[n] >= table->columns)
            return wr_text_fail(text, table->line[0], "has %d values, but column %d is needed",
                                table->columns, columns[n] + 1);
    for (int row = 0; row < table->rows; row++) {
        double kept[WR_BLADE_COLUMNS];
        for (int n = 0; n < count; n++)
            kept[n] = wr_table_row(table, row)[columns[n]];
        memcpy(table->values + (size_t)row * count, kept, count * sizeof *kept);
    }
    table->columns = count;
    return WR_OK;
}

static bool is_row(const char *line, double *angle)
{
    opening row;
    double other;
    open_line(line, &row);
    return wr_parse_real(row.word[0], angle) && wr_parse_real(row.word[1], &other) &&
           wr_parse_real(row.word[2], &other);
}

static wr_status read_lesgo_polar(wr_text *text, wr_table *polar)
{
    static const int columns[] = {0, 1, 2};
    double angle;
    if (text->count <= LESGO_POLAR_HEADER)
        return wr_text_fail(text, 0,
                            "is not a polar: it needs %d lines of header and then rows of angle, "
                            "Cl and Cd, or else AeroDyn's NumAlf line",
                            LESGO_POLAR_HEADER);
    if (is_row(text->line[LESGO_POLAR_HEADER], &angle))
        wr_text_notice(text, LESGO_POLAR_HEADER,
                       "this row is skipped, since the first %d lines of a polar are its header",
                       LESGO_POLAR_HEADER);
    int last = LESGO_POLAR_HEADER + 1;
    while (last <= text->count && !(is_row(text->line[last], &angle) && angle >= 180))
        last++;
    WR_TRY(wr_table_parse(text, LESGO_POLAR_HEADER + 1, last, 0, polar));
    WR_TRY(keep_columns(text, polar, columns, WR_POLAR_COLUMNS));
    if (last > text->count)
        return wr_text_fail(text, polar->line[polar->rows - 1],
                            "the polar ends at %g degrees; its last row must be at 180",
                            wr_table_row(polar, polar->rows - 1)[WR_POLAR_ANGLE]);
    if (next_content(text, last) <= text->count &&
        is_row(text->line[next_content(text, last)], &angle) && angle < 180)
        return wr_text_fail(text, next_content(text, last),
                            "the angle %g comes after 180 on line %d; sort the rows by rising "
                            "angle",
                            angle, last);
    return WR_OK;
}

static void notice_unused_settings(const wr_text *text)
{
    opening setting;
    int value;
    int line = find_setting(text, "InterpOrd", &setting);
    if (line && wr_parse_int(setting.word[0], &value) && value != 1)
        wr_text_notice(text, line, "InterpOrd is %d, but polars are interpolated linearly", value);
    line = find_setting(text, "NumTabs", &setting);
    if (line && wr_parse_int(setting.word[0], &value) && value > 1)
        wr_text_notice(text, line, "NumTabs is %d; only the first table is used", value);
}

static wr_status read_polar(wr_text *text, const int *aerodyn_columns, wr_table *polar)
{
    opening setting;
    const int line = find_setting(text, "NumAlf", &setting);
    if (line) {
        notice_unused_settings(text);
        WR_TRY(read_counted_rows(text, "NumAlf", line, polar));
        WR_TRY(keep_columns(text, polar, aerodyn_columns, WR_POLAR_COLUMNS));
    } else {
        WR_TRY(read_lesgo_polar(text, polar));
    }
    for (int row = 1; row < polar->rows; row++) {
        const double angle = wr_table_row(polar, row)[WR_POLAR_ANGLE];
        const double before = wr_table_row(polar, row - 1)[WR_POLAR_ANGLE];
        if (angle < before)
            return wr_text_fail(text, polar->line[row],
                                "the angle %g comes after %g on line %d; sort the rows by rising "
                                "angle",
                                angle, before, polar->line[row - 1]);
    }
    const double last = wr_table_row(polar, polar->rows - 1)[WR_POLAR_ANGLE];
    if (polar->rows > 1 && last < 2 * M_PI + 0.01)
        wr_text_notice(text, polar->line[polar->rows - 1],
                       "the polar ends at an angle of %g; angles are in degrees", last);
    return WR_OK;
}

wr_status wr_polar_read(const char *path, const int aerodyn_columns[WR_POLAR_COLUMNS], wr_log *log,
                        wr_table *polar)
{
    wr_text text;
    WR_TRY(wr_text_read(path, log, &text));
    const wr_status status = read_polar(&text, aerodyn_columns, polar);
    wr_text_free(&text);
    return status;
}

wr_status wr_blade_check(const wr_text *text, const wr_table *blade, int first_airfoil,
                         int airfoils)
{
    for (int row = 0; row < blade->rows; row++) {
        const double *station = wr_table_row(blade, row);
        const double airfoil = station[WR_BLADE_AIRFOIL];
        const int line = blade->line[row];
        if (row > 0 && station[WR_BLADE_RADIUS] <= wr_table_row(blade, row - 1)[WR_BLADE_RADIUS])
            return wr_text_fail(text, line,
                                "%g m is no further out than the row on line %d; sort the rows "
                                "from root to tip",
                                station[WR_BLADE_RADIUS], blade->line[row - 1]);
        if (station[WR_BLADE_CHORD] < 0)
            return wr_text_fail(text, line, "the chord is %g m; it cannot be negative",
                                station[WR_BLADE_CHORD]);
        if (airfoil != floor(airfoil) || airfoil < first_airfoil ||
            airfoil >= first_airfoil + airfoils)
            return wr_text_fail(text, line,
                                "the airfoil number is %g; the list Airfoils has %d to %d", airfoil,
                                first_airfoil, first_airfoil + airfoils - 1);
    }
    return WR_OK;
}

static int column_named(char *const *names, int count, const char *name)
{
    while (--count >= 0 && !wr_same_word(names[count], name))
        continue;
    return count;
}

static bool has_curve(const wr_table *rows, char *const *names, int count)
{
    static const char *const curves[] = {"BlCrvAC", "BlSwpAC", "BlCrvAng"};
    for (size_t n = 0; n < sizeof curves / sizeof *curves; n++) {
        const int column = column_named(names, count, curves[n]);
        for (int row = 0; column >= 0 && column < rows->columns && row < rows->rows; row++)
            if (wr_table_row(rows, row)[column] != 0)
                return true;
    }
    return false;
}

static wr_status read_aerodyn_blade(wr_text *text, int airfoils, wr_table *blade)
{
    static const char *const wanted[WR_BLADE_COLUMNS] = {"BlSpn", "BlChord", "BlTwist", "BlAFID"};
    opening setting;
    const int count_line = find_setting(text, "NumBlNds", &setting);
    const int name_line = next_content(text, count_line);
    if (!count_line || name_line > text->count)
        return wr_text_fail(text, 0,
                            "is not an AeroDyn blade file: it needs a NumBlNds line, column "
                            "names, units and rows");
    char *names[MOST_COLUMNS];
    const int found = wr_split(wr_cut_comment(text->line[name_line], "!#"), names, MOST_COLUMNS);
    const int count = found < MOST_COLUMNS ? found : MOST_COLUMNS;
    int columns[WR_BLADE_COLUMNS];
    for (int n = 0; n < WR_BLADE_COLUMNS; n++) {
        columns[n] = column_named(names, count, wanted[n]);
        if (columns[n] < 0)
            return wr_text_fail(text, name_line, "no column is named %s", wanted[n]);
    }
    WR_TRY(read_counted_rows(text, "NumBlNds", next_content(text, name_line), blade));
    if (has_curve(blade, names, count))
        wr_text_notice(text, name_line, "prebend and sweep are not modelled; blades are straight");
    WR_TRY(keep_columns(text, blade, columns, WR_BLADE_COLUMNS));
    return wr_blade_check(text, blade, 1, airfoils);
}

wr_status wr_aerodyn_blade_read(const char *path, double hub_radius, int airfoils, wr_log *log,
                                wr_table *blade)
{
    wr_text text;
    WR_TRY(wr_text_read(path, log, &text));
    const wr_status status = read_aerodyn_blade(&text, airfoils, blade);
    wr_text_free(&text);
    for (int row = 0; status == WR_OK && row < blade->rows; row++) {
        double *station = blade->values + (size_t)row * WR_BLADE_COLUMNS;
        station[WR_BLADE_RADIUS] += hub_radius;
        station[WR_BLADE_AIRFOIL] -= 1;
    }
    return status;
}
