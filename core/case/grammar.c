/* The lines of lesgo.conf, and overrides, into blocks, keys and the text of values. */
#include "case/keys.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    wr_reading *reading;
    const wr_text *text;
    int line;              /* 0 for an override */
    const wr_block *block; /* the open one */
    int opened;            /* its line */
} parser;

static char *without_blanks(char *name)
{
    char *out = name;
    for (const char *c = name; *c; c++)
        if (*c != ' ')
            *out++ = *c;
    *out = '\0';
    return name;
}

static wr_status unknown_block(const parser *p, const char *name)
{
    const char *nearest = NULL;
    for (int n = 0, fewest = INT_MAX; n < WR_BLOCK_COUNT; n++) {
        const int edits = wr_misspelling(name, wr_blocks[n].name);
        if (edits < fewest) {
            fewest = edits;
            nearest = wr_blocks[n].name;
        }
    }
    if (nearest)
        return wr_text_fail(p->text, p->line, "there is no block '%s'; did you mean %s?", name,
                            nearest);
    return wr_text_fail(p->text, p->line,
                        "there is no block '%.60s'; the blocks are DOMAIN, MODEL, CORIOLIS, TIME, "
                        "FLOW_COND, OUTPUT, TURBINES, SCALARS and WINDROW",
                        name);
}

/* The current key that `name` is most likely a slip for; among equals, the one in `block`. */
static const wr_key *nearest_key(const char *block, const char *name)
{
    const wr_key *nearest = NULL;
    int best = INT_MAX;
    for (const wr_key *key = wr_keys; key < wr_keys + wr_key_count; key++) {
        const int edits = wr_misspelling(name, key->name);
        if (key->old || edits == INT_MAX)
            continue;
        const int score = 2 * edits + !wr_same_word(block, key->block);
        if (score < best) {
            best = score;
            nearest = key;
        }
    }
    return nearest;
}

static wr_status unknown_key(const parser *p, const char *name)
{
    const char *block = p->block->name;
    const wr_key *nearest = nearest_key(block, name);
    if (!nearest)
        return wr_text_fail(p->text, p->line,
                            "%s has no key '%.60s'; remove it, or see docs/input.md for the keys",
                            block, name);
    if (wr_same_word(nearest->block, block))
        return wr_text_fail(p->text, p->line, "%s has no key '%s'; did you mean %s?", block, name,
                            nearest->name);
    return wr_text_fail(p->text, p->line, "%s has no key '%s'; did you mean %s, in the block %s?",
                        block, name, nearest->name, nearest->block);
}

static wr_status read_setting(const parser *p, char *setting)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return wr_text_fail(p->text, p->line, "'%.60s' in the block %s is not key = value", setting,
                            p->block->name);
    *equals = '\0';
    const wr_key *key = wr_key_find(p->block->name, without_blanks(setting));
    if (!key)
        return unknown_key(p, setting);

    int *origin = &p->reading->config->origins[key - wr_keys];
    if (p->line > 0 && *origin > 0)
        wr_text_notice(p->text, p->line, "%s %s replaces the value on line %d", key->block,
                       key->name, *origin);
    *origin = p->line > 0 ? p->line : WR_FROM_OVERRIDE;
    return wr_key_assign(p->reading, key, equals + 1, p->text, p->line);
}

/* Parts a line at its first `brace` outside quotes. Returns what follows it, or null. */
static char *after_brace(char *line, const char *brace)
{
    char *found = wr_find_unquoted(line, brace);
    if (*found == '\0')
        return NULL;
    *found = '\0';
    return wr_trim(found + 1);
}

static wr_status read_in_block(parser *p, char *line)
{
    if (after_brace(line, "{"))
        return wr_text_fail(p->text, p->line,
                            "a block opens inside the block %s of line %d; close that with }",
                            p->block->name, p->opened);
    const char *beyond = after_brace(line, "}");
    if (beyond && strchr(beyond, '='))
        return wr_text_fail(p->text, p->line, "'%.60s' follows a }; move it into a block", beyond);
    line = wr_trim(line);
    if (*line && !p->block->unused)
        WR_TRY(read_setting(p, line));
    if (beyond)
        p->block = NULL;
    return WR_OK;
}

static wr_status open_block(parser *p, char *line)
{
    char *rest = after_brace(line, "{");
    if (!rest)
        return wr_text_fail(p->text, p->line,
                            "'%.60s' is outside any block; a block starts with NAME { on one line, "
                            "and a comment with !",
                            line);
    p->block = wr_block_find(without_blanks(line));
    if (!p->block)
        return unknown_block(p, line);
    p->opened = p->line;
    int *first = &p->reading->block_line[p->block - wr_blocks];
    *first = *first ? *first : p->line;

    /* LESGO skips what follows the brace, so a setting there would mean two things. It cannot read
     * a block that also closes on this line, and never reads ours. */
    const bool closes = strchr(rest, '}'), sets = strchr(rest, '=');
    if (sets && !closes && !p->block->unused && p->block != wr_block_find("WINDROW"))
        return wr_text_fail(p->text, p->line,
                            "'%.60s' follows a {, where LESGO would ignore it; move it to a line "
                            "of its own",
                            rest);
    return sets || closes ? read_in_block(p, rest) : WR_OK;
}

wr_status wr_read_blocks(wr_reading *reading, wr_text *text)
{
    parser p = {.reading = reading, .text = text};
    for (p.line = 1; p.line <= text->count; p.line++) {
        char *line = wr_cut_comment(text->line[p.line], "!#");
        if (*line)
            WR_TRY(p.block ? read_in_block(&p, line) : open_block(&p, line));
    }
    if (p.block)
        return wr_text_fail(text, p.opened, "the block %s is never closed with }", p.block->name);
    if (p.opened == 0)
        return wr_text_fail(text, 0, "holds no settings; see docs/input.md for a short example");
    return WR_OK;
}

static wr_status read_override(parser *p, char *override)
{
    char *dot = override + strcspn(override, ".=");
    if (*dot != '.' || !strchr(dot, '='))
        return wr_text_fail(p->text, 0, "'%.60s' is not BLOCK.key=value, such as DOMAIN.Nx=128",
                            override);
    *dot = '\0';
    p->block = wr_block_find(without_blanks(override));
    if (!p->block)
        return unknown_block(p, override);
    if (p->block->unused)
        return wr_text_fail(p->text, 0, "the block %s is not used, so its keys cannot be set",
                            p->block->name);
    return read_setting(p, dot + 1);
}

wr_status wr_read_override(wr_reading *reading, const char *override)
{
    char *copy = strdup(override);
    if (!copy)
        return wr_out_of_memory(reading->log);
    char name[] = WR_OVERRIDE_NAME;
    const wr_text source = {.path = name, .log = reading->log};
    parser p = {.reading = reading, .text = &source};
    const wr_status status = read_override(&p, copy);
    free(copy);
    return status;
}
