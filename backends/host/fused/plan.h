/* How a complex line of one length is transformed: by passes of small radices. The pass next to the
 * modes takes them in digit-reversed order and the rest work in place, so no pass only reorders. */
#pragma once

#include "windrow.h"

#include <stdbool.h>

/* X(radix, first, second): the radices with a butterfly of their own, and their two factors. */
#define WR_RADICES(X)                                                                              \
    X(2, 2, 1)                                                                                     \
    X(3, 3, 1) X(4, 4, 1) X(5, 5, 1) X(6, 2, 3) X(8, 2, 4) X(10, 2, 5) X(12, 3, 4) X(16, 4, 4)

enum { WR_LARGEST_PRIME = 127, WR_MAX_PASSES = 32 };

/* Tables hold pairs of cosine and sine, in the run's precision. */
typedef struct wr_line_pass {
    int radix, span; /* it joins `radix` transforms of length `span` */
    void *twiddles;  /* [j][q - 1]: the angle 2 pi j q / (radix span) */
    void *roots;     /* [q]: the angle 2 pi q / radix */
} wr_line_pass;

typedef struct wr_line {
    int length, pass_count;
    wr_line_pass passes[WR_MAX_PASSES]; /* in the order of the inverse transform */
    int *place;                         /* of each mode, in digit-reversed order */
    void *twists; /* [k <= length / 2]: the angle pi k / length, for a real line twice as long */
} wr_line;

int wr_largest_factor(int n);

/* For a length with no factor above WR_LARGEST_PRIME. False without memory; free it even so. */
bool wr_line_make(int length, wr_precision precision, wr_line *out);
void wr_line_free(wr_line *line);
