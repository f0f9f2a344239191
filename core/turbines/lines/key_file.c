#include "turbines/lines/key_file.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

enum { WORD_SIZE = 64, LONGEST_FILE_NAME = 200, SLIPS = 2 };

static void cut_at_slashes(char *line)
{
    char quote = '\0';
    for (char *c = line; *c; c++) {
        if (*c == quote)
            quote = '\0';
        else if (!quote && (*c == '"' || *c == '\''))
            quote = *c;
        else if (!quote && c[0] == '/' && (c[1] == '/' || c[1] == '*')) {
            *c = '\0';
            return;
        }
    }
}

void wr_key_file_clean(wr_text *text)
{
    for (int n = 1; n <= text->count; n++) {
        char *line = text->line[n];
        cut_at_slashes(line);
        line = wr_cut_comment(line, strspn(line, DIGITS ".+") > 0 ? "#" : "!#");
        size_t length = strlen(line);
        while (length > 0 && strchr(";, ", line[length - 1]))
            line[--length] = '\0';
        text->line[n] = line;
    }
}

/* The first `length` bytes of `line`, or an empty word if they are too many. */
static const char *leading(char word[WORD_SIZE], const char *line, size_t length)
{
    (void)snprintf(word, WORD_SIZE, "%.*s", length < WORD_SIZE ? (int)length : 0, line);
    return word;
}

/* No blank need follow a key, as in LESGO; a letter there would make it another word. */
static bool starts_with_key(const char *line, const char *key)
{
    char word[WORD_SIZE];
    const size_t length = strlen(key);
    return wr_same_word(leading(word, line, length), key) && strspn(line + length, LETTERS) == 0;
}

wr_status wr_check_file_name(const wr_text *text, int line, const char *what, const char *name,
                             bool nested)
{
    if (strlen(name) > LONGEST_FILE_NAME)
        return wr_text_fail(text, line, "%s is longer than %d bytes; shorten it", what,
                            LONGEST_FILE_NAME);
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            return wr_text_fail(text, line, "%s holds a control character; take it out", what);
    bool plain = !strpbrk(name, nested ? "\\" : "\\/") && strcmp(name, ".") != 0;
    for (const char *part = name; plain; part++) {
        const size_t length = strcspn(part, "/");
        plain = length > 0 && !(length == 2 && strncmp(part, "..", 2) == 0);
        part += length;
        if (!*part)
            break;
    }
    if (plain)
        return WR_OK;
    return wr_text_fail(text, line, "%s is '%s'; %s", what, name,
                        nested ? "it must name a file within inputATM, with no '..', '\\' or "
                                 "leading '/'"
                               : "it names a folder, so it cannot be empty, '.' or '..', or hold "
                                 "'/' or '\\'");
}

static wr_status take_count(const wr_field *field, const wr_text *text, int line, const char *word,
                            int *value)
{
    WR_TRY(wr_text_int(text, line, field->key, word, value));
    if (*value < 1 || *value > field->most)
        return wr_text_fail(text, line, "%s is %d; it must be from 1 to %d", field->key, *value,
                            field->most);
    return WR_OK;
}

static wr_status take_real(const wr_field *field, const wr_text *text, int line, const char *word,
                           double *value)
{
    WR_TRY(wr_text_real(text, line, field->key, word, value));
    if (field->type == WR_FIELD_ABOVE0 && *value <= 0)
        return wr_text_fail(text, line, "%s is %g; it must be positive", field->key, *value);
    if (field->type == WR_FIELD_FROM0 && *value < 0)
        return wr_text_fail(text, line, "%s is %g; it cannot be negative", field->key, *value);
    return WR_OK;
}

static wr_status take_vector(const wr_field *field, const wr_text *text, int line, char *value,
                             double vector[3])
{
    char *words[3];
    const int count = wr_split(value, words, 3);
    if (count != 3)
        return wr_text_fail(text, line, "%s has %d values; write it as x, y, z", field->key, count);
    for (int axis = 0; axis < 3; axis++)
        WR_TRY(wr_text_real(text, line, field->key, words[axis], &vector[axis]));
    return WR_OK;
}

static wr_status take_choice(const wr_field *field, const wr_text *text, int line, const char *word,
                             int *value)
{
    char known[256] = "";
    for (int n = 0; field->choices[n]; n++) {
        if (wr_same_word(word, field->choices[n])) {
            *value = n;
            return WR_OK;
        }
        const size_t used = strlen(known);
        const char *joint = field->choices[n + 1] ? ", " : " or ";
        (void)snprintf(known + used, sizeof known - used, "%s\"%s\"", n > 0 ? joint : "",
                       field->choices[n]);
    }
    return wr_text_fail(text, line, "%s is '%s'; it must be %s", field->key, word, known);
}

/* `rest` is what follows the key on `*line`. */
static wr_status take_list(const wr_field *field, const wr_text *text, int *line, const char *rest,
                           wr_line_span *span)
{
    int open = *line;
    while (!*rest && open < text->count)
        rest = text->line[++open];
    if (strcmp(rest, "(") != 0)
        return wr_text_fail(text, open, "%s must be followed by a line that holds only (",
                            field->key);
    int close = open + 1;
    while (close <= text->count && text->line[close][0] != ')')
        close++;
    if (close > text->count)
        return wr_text_fail(text, *line, "the list %s never ends; close it with a line of )",
                            field->key);
    *span = (wr_line_span){open + 1, close - 1};
    *line = close;
    return WR_OK;
}

static wr_status take_value(const wr_field *field, const wr_text *text, int *line, char *value,
                            void *to)
{
    if (field->type == WR_FIELD_LIST)
        return take_list(field, text, line, value, to);
    if (!*value)
        return wr_text_fail(text, *line, "%s has no value", field->key);
    switch (field->type) {
    case WR_FIELD_COUNT:
        return take_count(field, text, *line, value, to);
    case WR_FIELD_VECTOR:
        return take_vector(field, text, *line, value, to);
    case WR_FIELD_BOOL:
        return wr_text_bool(text, *line, field->key, value, to);
    case WR_FIELD_CHOICE:
        return take_choice(field, text, *line, wr_trim(wr_unquote(value)), to);
    case WR_FIELD_FILE:
        *(const char **)to = wr_trim(wr_unquote(value));
        return wr_check_file_name(text, *line, field->key, *(const char **)to, true);
    default:
        return take_real(field, text, *line, value, to);
    }
}

wr_status wr_form_take(wr_form *form, wr_text *text, int *line, bool *taken)
{
    const wr_field *field = form->fields;
    while (field->key && !starts_with_key(text->line[*line], field->key))
        field++;
    *taken = field->key != NULL;
    if (!*taken)
        return WR_OK;
    assert(field - form->fields < WR_MAX_FIELDS);
    int *given = &form->line[field - form->fields];
    if (*given)
        wr_text_notice(text, *line, "%s replaces the value on line %d", field->key, *given);
    *given = *line;
    char *value = wr_trim(text->line[*line] + strlen(field->key));
    if (*value == '=')
        value = wr_trim(value + 1);
    return take_value(field, text, line, value, (char *)form->record + field->offset);
}

/* The first word of a line that looks like `key value`, or else an empty word. */
static const char *apparent_key(char word[WORD_SIZE], const char *line)
{
    const size_t length = strspn(line, LETTERS) > 0 ? strspn(line, LETTERS DIGITS) : 0;
    const char *value = line + length + strspn(line + length, " ");
    return leading(word, line, *value && *value != '{' ? length : 0);
}

wr_status wr_form_check_spelling(const wr_field *fields, const wr_text *text, int line)
{
    char word[WORD_SIZE];
    if (!*apparent_key(word, text->line[line]))
        return WR_OK;
    const wr_field *nearest = fields;
    for (const wr_field *field = fields; field->key; field++)
        if (wr_misspelling(word, field->key) < wr_misspelling(word, nearest->key))
            nearest = field;
    if (wr_misspelling(word, nearest->key) <= SLIPS)
        return wr_text_fail(text, line, "there is no key '%s'; did you mean %s?", word,
                            nearest->key);
    return WR_OK;
}

void wr_key_file_skip(const wr_text *text, int line)
{
    static const char *const foam_header[] = {"version", "format", "class", "object", "location"};
    char word[WORD_SIZE];
    if (!*apparent_key(word, text->line[line]))
        return;
    for (size_t n = 0; n < sizeof foam_header / sizeof *foam_header; n++)
        if (wr_same_word(word, foam_header[n]))
            return;
    wr_text_notice(text, line, "'%s' is not a key here; the line is skipped", word);
}

wr_status wr_form_require(const wr_form *form, unsigned uses, const wr_text *text, int line,
                          const char *owner)
{
    for (const wr_field *field = form->fields; field->key; field++)
        if ((field->needed_by & uses) && !form->line[field - form->fields])
            return wr_text_fail(text, line, "%s needs the key %s, which is missing", owner,
                                field->key);
    return WR_OK;
}

int wr_form_line(const wr_form *form, const char *key)
{
    const wr_field *field = form->fields;
    while (strcmp(field->key, key) != 0)
        field++;
    return form->line[field - form->fields];
}
