#include "plan.h"

#include "base/real.h"

#include <math.h>
#include <stdlib.h>

int wr_largest_factor(int n)
{
    for (int factor = 2; factor * factor <= n; factor++)
        while (n % factor == 0 && n > factor)
            n /= factor;
    return n;
}

#define RADIX(radix, first, second) radix,
static const int radices[] = {WR_RADICES(RADIX)};
enum { RADICES = sizeof radices / sizeof *radices };

/* Takes the largest radix up to radices[top] for as long as one divides what is left. */
static int split(int length, int top, wr_line_pass *passes)
{
    int count = 0;
    for (int n = top; n >= 0; n--)
        for (; length % radices[n] == 0; length /= radices[n])
            passes[count++].radix = radices[n];
    for (; length > 1; length /= passes[count++].radix)
        passes[count].radix = wr_largest_factor(length);
    return count;
}

/* The fewest passes, and of those the smallest butterflies, which fit the registers best. */
static void choose_radices(wr_line *line)
{
    int best = RADICES - 1;
    for (int top = best - 1; top >= 0; top--)
        if (split(line->length, top, line->passes) <= split(line->length, best, line->passes))
            best = top;
    line->passes->radix = 1; /* of a line of one value */
    line->pass_count = wr_max_int(split(line->length, best, line->passes), 1);
}

/* Entry [row][column - first_column] has the angle 2 pi row column / period. */
static void *angle_table(wr_precision precision, int rows, int first_column, int columns,
                         int period)
{
    const size_t count = 2 * (size_t)rows * columns;
    void *table = malloc(count * (precision == WR_SINGLE ? sizeof(float) : sizeof(double)));
    for (size_t n = 0; table && n < count; n++) {
        const size_t steps = n / 2 / columns * (n / 2 % columns + first_column) % period;
        const long double angle = 2 * acosl(-1) * steps / period;
        const long double value = n % 2 ? sinl(angle) : cosl(angle);
        if (precision == WR_SINGLE)
            ((float *)table)[n] = (float)value;
        else
            ((double *)table)[n] = (double)value;
    }
    return table;
}

bool wr_line_make(int length, wr_precision precision, wr_line *out)
{
    *out = (wr_line){.length = length,
                     .place = calloc(length, sizeof *out->place),
                     .twists = angle_table(precision, length / 2 + 1, 1, 1, 2 * length)};
    bool whole = out->place && out->twists;
    choose_radices(out);
    for (int n = 0, span = 1; n < out->pass_count; span *= out->passes[n++].radix) {
        wr_line_pass *pass = &out->passes[n];
        pass->span = span;
        pass->twiddles = angle_table(precision, span, 1, pass->radix - 1, pass->radix * span);
        pass->roots = angle_table(precision, pass->radix, 1, 1, pass->radix);
        whole = whole && pass->twiddles && pass->roots;
    }
    for (int mode = 0; mode < length && whole; mode++)
        for (int n = out->pass_count - 1, rest = mode; n >= 0; rest /= out->passes[n--].radix)
            out->place[mode] += rest % out->passes[n].radix * out->passes[n].span;
    return whole;
}

void wr_line_free(wr_line *line)
{
    for (int n = 0; n < line->pass_count; n++) {
        free(line->passes[n].twiddles);
        free(line->passes[n].roots);
    }
    free(line->place);
    free(line->twists);
}
