#include "lines.h"

#include "butterflies.h"

/* Keeps the compiler from holding every multiple of a stride, for which it lacks the registers. It
 * would look them up instead; see wr_row_of. */
WR_INLINE wr_index afresh(wr_index stride)
{
    __asm__ volatile("" : "+r"(stride));
    return stride;
}

/* The first pass joins modes that lie evenly spread in their line into neighbours in `values`. */
WR_INLINE void run_first_butterflies(int first, int second, int sign, const wr_line *line,
                                     wr_complex_lanes *modes, wr_complex_lanes *values,
                                     wr_foresight *ahead)
{
    const wr_index count = line->length / (first * second);
    const int *place = line->place;
    const int fetches = wr_fetches_for(ahead, first * second);
    for (wr_index k = 0; k < count && modes == values; k++) {
        const wr_strided own = {values + k * first * second, 1};
        wr_fetch(ahead, fetches);
        wr_butterfly(first, second, sign, own, own, NULL, false);
    }
    for (wr_index k = 0; k < count && modes != values; k++) {
        const wr_strided spread = {modes + k, afresh(count)}, together = {values + place[k], 1};
        wr_fetch(ahead, fetches);
        wr_butterfly(first, second, sign, sign > 0 ? spread : together,
                     sign > 0 ? together : spread, NULL, false);
    }
}

WR_INLINE void run_butterflies(int first, int second, int sign, const wr_line_pass *pass,
                               wr_complex_lanes *values, int length, wr_foresight *ahead)
{
    const wr_index span = pass->span, radix = (wr_index)first * second;
    const wr_complex *twiddles = pass->twiddles;
    const int fetches = wr_fetches_for(ahead, first * second);
    for (wr_complex_lanes *block = values; block < values + length; block += radix * span) {
        for (wr_index j = 0; j < span; j++) {
            const wr_strided own = {block + j, afresh(span)};
            wr_fetch(ahead, fetches);
            wr_butterfly(first, second, sign, own, own, twiddles + j * (radix - 1), true);
        }
    }
}

/* For an odd radix without a butterfly of its own: the sums as they are defined, paired up. */
static void odd_butterfly(int sign, const wr_line_pass *pass, wr_complex_lanes *x,
                          const wr_complex *twiddles)
{
    const int radix = pass->radix;
    const wr_index stride = pass->span;
    const wr_complex *roots = pass->roots;
    const wr_complex_lanes start = x[0];
    wr_complex_lanes sums[WR_LARGEST_PRIME / 2 + 1], differences[WR_LARGEST_PRIME / 2 + 1];
    for (int n = 1; 2 * n < radix; n++) {
        const wr_complex_lanes up = wr_twiddled(1, twiddles, sign > 0, n, x[n * stride]);
        const wr_complex_lanes down =
            wr_twiddled(1, twiddles, sign > 0, radix - n, x[(radix - n) * stride]);
        sums[n] = wr_plus(up, down);
        differences[n] = wr_times(WR_REAL(sign), wr_minus(up, down));
        x[0] = wr_plus(x[0], sums[n]);
    }
    for (int k = 1; 2 * k < radix; k++) {
        wr_complex_lanes even = start, odd = {0}, up, down;
        for (int n = 1, steps = k; 2 * n < radix; n++, steps += steps + k < radix ? k : k - radix) {
            even = wr_plus(even, wr_times(roots[steps].re, sums[n]));
            odd = wr_plus(odd, wr_times(roots[steps].im, differences[n]));
        }
        wr_fork(1, even, odd, &up, &down);
        x[k * stride] = wr_twiddled(-1, twiddles, sign < 0, k, up);
        x[(radix - k) * stride] = wr_twiddled(-1, twiddles, sign < 0, radix - k, down);
    }
}

static void run_odd_butterflies(int sign, const wr_line_pass *pass, wr_complex_lanes *values,
                                int length)
{
    for (int block = 0; block < length; block += pass->radix * pass->span)
        for (wr_index j = 0; j < pass->span; j++)
            odd_butterfly(sign, pass, values + block + j,
                          (const wr_complex *)pass->twiddles + j * (pass->radix - 1));
}

/* Each loop is a function of its own, which leaves it all the registers. */
#define DEFINE_PASSES(way, sign, radix, first, second)                                             \
    __attribute__((noinline)) static void way##_first_##radix(                                     \
        const wr_line *line, wr_complex_lanes *modes, wr_complex_lanes *values,                    \
        wr_foresight *ahead)                                                                       \
    {                                                                                              \
        run_first_butterflies(first, second, sign, line, modes, values, ahead);                    \
    }                                                                                              \
    __attribute__((noinline)) static void way##_##radix(                                           \
        const wr_line_pass *pass, wr_complex_lanes *values, int length, wr_foresight *ahead)       \
    {                                                                                              \
        run_butterflies(first, second, sign, pass, values, length, ahead);                         \
    }
#define DEFINE_BOTH_WAYS(radix, first, second)                                                     \
    DEFINE_PASSES(inverse, 1, radix, first, second)                                                \
    DEFINE_PASSES(forward, -1, radix, first, second)
WR_RADICES(DEFINE_BOTH_WAYS)

WR_INLINE void run_first_pass(int sign, const wr_line *line, wr_complex_lanes *modes,
                              wr_complex_lanes *values, wr_foresight *ahead)
{
#define RUN_FIRST_RADIX(radix, first, second)                                                      \
    case radix:                                                                                    \
        (sign > 0 ? inverse_first_##radix : forward_first_##radix)(line, modes, values, ahead);    \
        break;
    switch (line->passes->radix) {
        WR_RADICES(RUN_FIRST_RADIX)
    default:
        for (int k = 0; k < line->length && sign > 0 && modes != values; k++)
            values[line->place[k]] = modes[k];
        run_odd_butterflies(sign, line->passes, values, line->length);
        for (int k = 0; k < line->length && sign < 0 && modes != values; k++)
            modes[k] = values[line->place[k]];
    }
}

WR_INLINE void run_pass(int sign, const wr_line_pass *pass, wr_complex_lanes *values, int length,
                        wr_foresight *ahead)
{
#define RUN_RADIX(radix, first, second)                                                            \
    case radix:                                                                                    \
        (sign > 0 ? inverse_##radix : forward_##radix)(pass, values, length, ahead);               \
        break;
    switch (pass->radix) {
        WR_RADICES(RUN_RADIX)
    default:
        run_odd_butterflies(sign, pass, values, length);
    }
}

void wr_line_to_points(const wr_line *line, wr_complex_lanes *modes, wr_complex_lanes *points,
                       wr_foresight *ahead)
{
    run_first_pass(1, line, modes, points, ahead);
    for (int n = 1; n < line->pass_count; n++)
        run_pass(1, &line->passes[n], points, line->length, ahead);
}

void wr_line_to_modes(const wr_line *line, wr_complex_lanes *points, wr_complex_lanes *modes,
                      wr_foresight *ahead)
{
    for (int n = line->pass_count - 1; n > 0; n--)
        run_pass(-1, &line->passes[n], points, line->length, ahead);
    run_first_pass(-1, line, modes, points, ahead);
}

/* A real line is a complex one of half the length, with the odd points as imaginary parts. This
 * turns modes k and length - k of the one into `scale` times those of the other; forwards, into
 * twice that. Unless `paired`, the second counts as zero. */
WR_INLINE void twist(int sign, bool paired, wr_real scale, wr_complex root, wr_complex_lanes *low,
                     wr_complex_lanes *high)
{
    const wr_complex_lanes even =
        wr_times(scale, paired ? wr_plus(*low, wr_mirrored(*high)) : *low);
    const wr_complex_lanes odd =
        wr_times(scale, paired ? wr_minus(*low, wr_mirrored(*high)) : *low);
    *low = wr_plus(wr_minus(even, wr_times(root.im, odd)),
                   wr_quarter_turned(sign, wr_times(root.re, odd)));
    *high = (wr_complex_lanes){2 * even.re - low->re, low->im - 2 * even.im};
}

WR_INLINE wr_complex_lanes mode_of(const wr_complex_lanes *modes, bool slope,
                                   const wr_real *wavenumbers, wr_index k)
{
    return slope ? wr_quarter_turned(1, wr_times(wavenumbers[k], modes[k])) : modes[k];
}

/* Of the pairs k and length - k, those below this have one mode in the band, and the rest both. */
static int first_whole_pair(int length, int band)
{
    return wr_max_int(length - band + 1, 1);
}

/* A short line's twisted modes lie in natural order in a spare line, since stores to a place that
 * is looked up are slow. A long one would crowd the first-level cache, and is twisted in place. */
static bool is_long(const wr_line *line)
{
    enum { HALF_THE_CACHE = 16 << 10 };
    return line->length * sizeof(wr_complex_lanes) > HALF_THE_CACHE;
}

WR_INLINE wr_complex_lanes *twisted(const int *place, bool in_place, wr_complex_lanes *values,
                                    wr_index k)
{
    return values + (in_place ? place[k] : k);
}

WR_INLINE void twist_to_points(const wr_line *line, const wr_complex_lanes *modes, int band,
                               bool slope, const wr_real *wavenumbers, bool in_place,
                               wr_complex_lanes *values)
{
    const int length = line->length, *place = line->place;
    const wr_complex *twists = line->twists;
    const wr_complex_lanes zero = {0};
    const wr_lanes mean = mode_of(modes, slope, wavenumbers, 0).re;
    const wr_lanes nyquist =
        length < band ? mode_of(modes, slope, wavenumbers, length).re : zero.re;
    values[0] = (wr_complex_lanes){mean + nyquist, mean - nyquist};
    wr_index k = 1;
    for (const int end = wr_min_int(band, first_whole_pair(length, band)); k < end; k++) {
        wr_complex_lanes low = mode_of(modes, slope, wavenumbers, k);
        wr_complex_lanes high = zero;
        twist(1, false, 1, twists[k], &low, &high);
        *twisted(place, in_place, values, k) = low;
        *twisted(place, in_place, values, length - k) = high;
    }
    for (; k < band && 2 * k <= length; k++) {
        wr_complex_lanes low = mode_of(modes, slope, wavenumbers, k);
        wr_complex_lanes high = mode_of(modes, slope, wavenumbers, length - k);
        twist(1, true, 1, twists[k], &low, &high);
        *twisted(place, in_place, values, k) = low;
        *twisted(place, in_place, values, length - k) = high;
    }
    for (; 2 * k <= length; k++)
        *twisted(place, in_place, values, k) = *twisted(place, in_place, values, length - k) = zero;
}

WR_INLINE void twist_to_modes(const wr_line *line, bool in_place, wr_complex_lanes *values,
                              wr_real scale, wr_complex_lanes *modes, int band)
{
    const int length = line->length, *place = line->place;
    const wr_complex *twists = line->twists;
    modes[0] = (wr_complex_lanes){.re = scale * (values[0].re + values[0].im)};
    if (length < band)
        modes[length] = (wr_complex_lanes){.re = scale * (values[0].re - values[0].im)};
    wr_index k = 1;
    for (const int end = wr_min_int(band, first_whole_pair(length, band)); k < end; k++) {
        wr_complex_lanes low = *twisted(place, in_place, values, k);
        wr_complex_lanes high = *twisted(place, in_place, values, length - k);
        twist(-1, true, scale / 2, twists[k], &low, &high);
        modes[k] = low;
    }
    for (; k < band && 2 * k <= length; k++) {
        wr_complex_lanes low = *twisted(place, in_place, values, k);
        wr_complex_lanes high = *twisted(place, in_place, values, length - k);
        twist(-1, true, scale / 2, twists[k], &low, &high);
        modes[k] = low;
        modes[length - k] = high;
    }
}

void wr_real_line_to_points(const wr_line *line, const wr_complex_lanes *modes, int band,
                            const wr_real *wavenumbers, wr_lanes *points, wr_complex_lanes *spare,
                            wr_foresight *ahead)
{
    const bool in_place = is_long(line);
    wr_complex_lanes *pairs = (wr_complex_lanes *)points, *values = in_place ? pairs : spare;
    if (in_place && wavenumbers)
        twist_to_points(line, modes, band, true, wavenumbers, true, values);
    else if (in_place)
        twist_to_points(line, modes, band, false, NULL, true, values);
    else if (wavenumbers)
        twist_to_points(line, modes, band, true, wavenumbers, false, values);
    else
        twist_to_points(line, modes, band, false, NULL, false, values);
    wr_line_to_points(line, values, pairs, ahead);
}

void wr_real_line_to_modes(const wr_line *line, wr_lanes *points, wr_real scale,
                           wr_complex_lanes *modes, int band, wr_complex_lanes *spare,
                           wr_foresight *ahead)
{
    const bool in_place = is_long(line);
    wr_complex_lanes *pairs = (wr_complex_lanes *)points, *values = in_place ? pairs : spare;
    wr_line_to_modes(line, pairs, values, ahead);
    if (in_place)
        twist_to_modes(line, true, values, scale, modes, band);
    else
        twist_to_modes(line, false, values, scale, modes, band);
}
