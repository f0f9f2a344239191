#include "report.h"

#include "console.h"
#include "summary.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct json {
    FILE *stream;
    int depth;
    bool follows; /* the next value has one before it */
} json;

/* The length of the UTF-8 sequence at `c`, or 0 if that is not one. */
static int sequence_length(const unsigned char *c)
{
    const int length = *c < 0x80   ? 1
                       : *c < 0xc2 ? 0
                       : *c < 0xe0 ? 2
                       : *c < 0xf0 ? 3
                       : *c < 0xf5 ? 4
                                   : 0;
    for (int i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    const bool overlong = (*c == 0xe0 && c[1] < 0xa0) || (*c == 0xf0 && c[1] < 0x90);
    const bool no_character = (*c == 0xed && c[1] >= 0xa0) || (*c == 0xf4 && c[1] >= 0x90);
    return overlong || no_character ? 0 : length;
}

/* Bytes that are not UTF-8 are taken as Latin-1. */
static void quote(FILE *stream, const char *text)
{
    (void)fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const int length = sequence_length(c);
        if (length == 0 || *c < ' ' || *c == '"' || *c == '\\') {
            (void)fprintf(stream, "\\u%04x", *c++);
        } else {
            (void)fwrite(c, 1, (size_t)length, stream);
            c += length;
        }
    }
    (void)fputc('"', stream);
}

/* `key` is null inside a list. */
static void begin_value(json *out, const char *key)
{
    if (out->depth > 0)
        (void)fprintf(out->stream, "%s\n%*s", out->follows ? "," : "", 2 * out->depth, "");
    if (key)
        (void)fprintf(out->stream, "\"%s\": ", key);
    out->follows = true;
}

static void enter(json *out, const char *key, char bracket)
{
    begin_value(out, key);
    (void)fputc(bracket, out->stream);
    out->depth++;
    out->follows = false;
}

static void leave(json *out, char bracket)
{
    (void)fprintf(out->stream, "\n%*s%c", 2 * --out->depth, "", bracket);
    out->follows = true;
}

static void text(json *out, const char *key, const char *value)
{
    begin_value(out, key);
    quote(out->stream, value);
}

/* Counts come out as integers. */
static void number(json *out, const char *key, double value)
{
    begin_value(out, key);
    if (isfinite(value))
        (void)fprintf(out->stream, "%.17g", value);
    else
        (void)fputs("null", out->stream);
}

static void write_description(json *out, const wr_description *run)
{
    text(out, "backend", run->backend);
    text(out, "device", run->device);
    text(out, "precision", precision_name(run->precision));
    text(out, "transforms", transforms_name(run->transforms));
    number(out, "ranks", run->ranks);
    text(out, "exchange", exchange_name(run));
    enter(out, "grid", '[');
    for (int axis = 0; axis < 3; axis++)
        number(out, NULL, run->points[axis]);
    leave(out, ']');
    number(out, "cells", (double)run->cells);
    number(out, "device_bytes", (double)run->device_bytes);
    number(out, "bytes_per_cell", bytes_a_cell(run));
    number(out, "first_step", (double)run->first_step);
}

static void write_results(json *out, const wr_results *results, wr_progress end)
{
    number(out, "steps", (double)results->steps);
    number(out, "last_step", (double)end.step);
    number(out, "simulated_seconds", end.time);
    number(out, "seconds_per_step", results->steps ? results->seconds / (double)results->steps : 0);
    number(out, "ns_per_cell_step", results->ns_per_cell_step);
    number(out, "kinetic_energy", results->kinetic_energy);
    number(out, "divergence", results->divergence);
    number(out, "messages_per_step", results->messages);
    number(out, "message_bytes_per_step", results->message_bytes);
    enter(out, "coupling", '[');
    for (int i = 0; i < results->coupling_count; i++) {
        const wr_coupling_result *c = &results->coupling[i];
        enter(out, NULL, '{');
        text(out, "name", c->name);
        text(out, "class", c->class_name);
        text(out, "treatment", c->treatment);
        number(out, "calls", (double)c->calls);
        number(out, "bytes_to_device", (double)c->bytes_to_device);
        number(out, "bytes_to_host", (double)c->bytes_to_host);
        number(out, "whole_field_bytes", (double)c->whole_field_bytes);
        leave(out, '}');
    }
    leave(out, ']');
}

static void write_profile(json *out, const wr_results *results)
{
    number(out, "warm_up_steps", (double)results->warm_up_steps);
    number(out, "device_busy", results->busy);
    if (results->baseline_ns > 0) {
        number(out, "baseline_ns_per_cell_step", results->baseline_ns);
        number(out, "baseline_ratio", results->ns_per_cell_step / results->baseline_ns);
    }
    enter(out, "stages", '[');
    for (int i = 0; i < results->stage_count; i++) {
        const wr_stage_result *s = &results->stages[i];
        enter(out, NULL, '{');
        text(out, "name", s->name);
        number(out, "calls_per_step", s->calls);
        number(out, "seconds_per_step", s->seconds);
        number(out, "bytes_per_second", s->bytes > 0 ? s->bytes / s->seconds : NAN);
        leave(out, '}');
    }
    leave(out, ']');
}

static void write_turbines(json *out, const wr_turbine_state *turbines, int count)
{
    enter(out, "turbines", '[');
    for (const wr_turbine_state *t = turbines; t < turbines + count; t++) {
        enter(out, NULL, '{');
        text(out, "name", t->name);
        text(out, "kind", t->kind);
        number(out, "x", t->position[0]);
        number(out, "y", t->position[1]);
        number(out, "z", t->position[2]);
        number(out, "power", t->power);
        number(out, "mean_power", t->mean_power);
        leave(out, '}');
    }
    leave(out, ']');
}

static wr_status cannot_write(const char *path, wr_status status)
{
    complain("cannot write the report %s: %s", path, strerror(errno));
    return status;
}

/* Such as a lesgo.conf or a checkpoint; but /dev/stdout may lead to any file. */
static bool holds_other_data(const char *path)
{
    struct stat about;
    if (strncmp(path, "/dev/std", strlen("/dev/std")) == 0 || stat(path, &about) != 0 ||
        !S_ISREG(about.st_mode))
        return false;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    const int first = fgetc(stream);
    (void)fclose(stream);
    return first != EOF && first != '{';
}

wr_status report_check_path(const char *path)
{
    struct stat about;
    const bool existed = lstat(path, &about) == 0;
    if (existed && S_ISFIFO(about.st_mode))
        return WR_OK; /* its reader would take a close for the end */
    if (holds_other_data(path)) {
        complain("%s is there, and is not a report; name another file for --report", path);
        return WR_BAD_INPUT;
    }
    FILE *stream = fopen(path, "ae");
    if (!stream)
        return cannot_write(path, WR_BAD_INPUT);
    (void)fclose(stream);
    if (!existed)
        (void)unlink(path);
    return WR_OK;
}

wr_status report_write(const char *path, const report *content)
{
    (void)fflush(stdout); /* the report may go there too */
    json out = {.stream = fopen(path, "we")};
    if (!out.stream)
        return cannot_write(path, WR_NO_RESOURCE);
    enter(&out, NULL, '{');
    text(&out, "version", wr_version());
    number(&out, "status", content->status);
    write_description(&out, &content->run);
    if (content->results.coupling)
        write_results(&out, &content->results, content->end);
    if (content->results.stages)
        write_profile(&out, &content->results);
    if (content->turbine_count > 0)
        write_turbines(&out, content->turbines, content->turbine_count);
    leave(&out, '}');
    (void)fputc('\n', out.stream);
    const bool sound = !ferror(out.stream);
    return fclose(out.stream) == 0 && sound ? WR_OK : cannot_write(path, WR_NO_RESOURCE);
}
