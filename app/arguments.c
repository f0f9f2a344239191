#include "arguments.h"

#include "console.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option {
    const char *name;
    const char *value;   /* what follows it, for the help; null if nothing does */
    const char *setting; /* the format of the setting that it stands for, or null */
    const char *help;
} option;

static const option options[] = {
    {"--backend", "NAME", "WINDROW.backend='%s'",
     "auto (the default), host, cuda, hip, omp or interop"},
    {"--precision", "NAME", "WINDROW.precision='%s'", "double (the default) or single"},
    {"--transforms", "ROUTE", "WINDROW.transforms='%s'", "auto (the default), fused or library"},
    {"--memory", "KIND", "WINDROW.memory='%s'",
     "device (the default), or managed on cuda and interop"},
    {"--with", "MODULES", "WINDROW.with='%s'", "switch modules on: any of disks,lines,scalars"},
    {"--precursor", "CASE", "WINDROW.precursor='%s'",
     "a concurrent precursor that feeds the fringe"},
    {"--set", "BLOCK.key=value", "%s", "override a key of lesgo.conf; may be repeated"},
    {"--steps", "N", NULL, "take N more steps, whatever nsteps says"},
    {"--lesgo-files", NULL, "WINDROW.lesgo_files=true",
     "also write LESGO's restart and output files"},
    {"--no-output", NULL, "WINDROW.output=false", "write nothing into CASE"},
    {"--report", "FILE", NULL, "write a JSON summary"},
    {"--backends", "A,B,...", NULL, "verify: each as NAME[:fused|library][:double|single]"},
    {"--tolerance", "X", NULL, "verify: the largest relative difference that passes"},
    {"--save", "FILE", NULL, "verify: keep the first backend's record"},
    {"--against", "FILE", NULL, "verify: compare with a record, as from another machine"},
};

enum { OPTION_COUNT = sizeof options / sizeof *options };

void print_help(void)
{
    puts("Windrow: large-eddy simulation of wind farms and the atmospheric boundary layer\n"
         "\n"
         "Usage:\n"
         "  windrow run CASE [options]    start, or resume from the newest restart in CASE\n"
         "  windrow check CASE [options]  check the input, and print the memory needed\n"
         "  windrow bench CASE [options]  time the step after a warm-up, with a breakdown\n"
         "  windrow tune CASE [options]   find the fastest kernels for this card and grid\n"
         "  windrow verify CASE [options] take the same steps on several backends, and compare\n"
         "  windrow new NAME [--from T]   start a case from template T; alone, it lists them\n"
         "  windrow backends              what can run here, and why the rest cannot\n"
         "  windrow --help | --version\n"
         "\n"
         "CASE is a folder that holds a lesgo.conf, or the path of such a file.\n"
         "\n"
         "Options:");
    for (const option *o = options; o < options + OPTION_COUNT; o++)
        printf("  %s %-*s%s\n", o->name, 23 - (int)strlen(o->name), o->value ? o->value : "",
               o->help);
    puts("\n"
         "Exit status: 0 done; 1 verify found a difference; 2 bad usage or input; 3 the flow blew\n"
         "up; 4 no memory, disk or device; 5 stopped early by a signal or by runtime, with a\n"
         "checkpoint.");
}

#define misuse(...) (complain(__VA_ARGS__), WR_BAD_INPUT)

static wr_status add_setting(arguments *args, const char *format, const char *value)
{
    if (!args->settings || asprintf(&args->settings[args->setting_count], format, value) < 0) {
        complain("out of memory");
        return WR_NO_RESOURCE;
    }
    args->setting_count++;
    return WR_OK;
}

static wr_status parse_steps(const char *word, long long *steps)
{
    char *end;
    errno = 0;
    *steps = strtoll(word, &end, 10);
    if (end == word || *end || errno || *steps < 0)
        return misuse("--steps is '%s'; it must be a whole number, 0 or more", word);
    return WR_OK;
}

static bool is_named(const char *word, const char *name)
{
    const size_t length = strcspn(word, "=");
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

static wr_status parse_verify_option(const char *name, const char *value, arguments *args)
{
    if (args->command != VERIFY)
        return misuse("%s belongs to `windrow verify`", name);
    if (!is_named(name, "--tolerance")) {
        *(is_named(name, "--backends") ? &args->backends
          : is_named(name, "--save")   ? &args->save_path
                                       : &args->against_path) = value;
        return WR_OK;
    }
    char *end;
    args->tolerance = strtod(value, &end);
    if (*end || !isfinite(args->tolerance) || args->tolerance < 0)
        return misuse("--tolerance is '%s'; it must be a number, 0 or more", value);
    return WR_OK;
}

static wr_status check_verify_options(const arguments *args)
{
    if (args->report_path)
        return misuse("--report belongs to run, check and bench");
    if (args->against_path && args->save_path)
        return misuse("give --save or --against, not both");
    if (args->against_path && args->steps != WR_DEFAULT_STEPS)
        return misuse("--against takes the steps of the record; leave out --steps");
    return WR_OK;
}

/* Takes "--name", "--name value" or "--name=value" from words[*at], which end in a null. */
static wr_status parse_option(char **words, int *at, arguments *args)
{
    const char *word = words[*at], *equals = strchr(word, '=');
    const option *o = options;
    while (o < options + OPTION_COUNT && !is_named(word, o->name))
        o++;
    if (o == options + OPTION_COUNT)
        return misuse("there is no option %s; `windrow --help` lists them", word);
    if (!o->value)
        return equals ? misuse("%s takes no value", o->name) : add_setting(args, o->setting, NULL);
    const char *value = equals ? equals + 1 : words[++*at];
    if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
        return misuse("%s needs a value: %s %s", o->name, o->name, o->value);
    if (is_named(word, "--with") && args->modules_named++)
        return misuse("--with is given twice; list all the modules in one: --with disks,scalars");
    if (o->setting)
        return add_setting(args, o->setting, value);
    if (is_named(word, "--steps"))
        return parse_steps(value, &args->steps);
    if (!is_named(word, "--report"))
        return parse_verify_option(o->name, value, args);
    args->report_path = value;
    return WR_OK;
}

static wr_status parse_command(const char *word, command *out)
{
    static const char *const names[] = {"run", "check",    "bench", "tune",     "verify",
                                        "new", "backends", "help",  "--version"};
    for (command c = RUN; c <= VERSION; c++)
        if (strcmp(word, names[c]) == 0) {
            *out = c;
            return WR_OK;
        }
    return misuse("there is no command '%s'; try `windrow run CASE` or `windrow --help`", word);
}

static wr_status refuse_second_case(const char *first, char **words, int at)
{
    const char *word = words[at], *before = words[at - 2];
    if (strcmp(before, "--with") == 0)
        return misuse("put commas between modules, and no blanks: --with disks,scalars");
    if (strchr(word, '=') || strchr(first, '=') || strcmp(before, "--set") == 0)
        return misuse("each setting needs its own --set, and no blanks: --set DOMAIN.Nx=128");
    return misuse("there are two cases, '%s' and '%s'; give one, and begin an option with --",
                  first, word);
}

static wr_status parse_case_and_options(int count, char **words, arguments *args)
{
    args->settings = calloc((size_t)count, sizeof *args->settings);
    wr_status status = WR_OK;
    for (int at = 2; at < count && status == WR_OK; at++)
        if (words[at][0] == '-')
            status = parse_option(words, &at, args);
        else if (args->case_path)
            status = refuse_second_case(args->case_path, words, at);
        else
            args->case_path = words[at];
    if (status == WR_OK && (!args->case_path || !*args->case_path))
        status = misuse("name a case, a folder that holds a lesgo.conf: windrow %s CASE", words[1]);
    if (status == WR_OK && args->command == VERIFY)
        status = check_verify_options(args);
    if (status == WR_OK && args->command == TUNE && (args->report_path || args->steps >= 0))
        status = misuse("tune takes neither --report nor --steps");
    if (status == WR_OK && args->command >= BENCH)
        status = add_setting(args, "%s", "WINDROW.output=false");
    return status;
}

/* `words` end in a null. */
static wr_status parse_new(char **words, arguments *args)
{
    for (; *words; words++)
        if (is_named(*words, "--from")) {
            const char *equals = strchr(*words, '=');
            args->template_name = equals ? equals + 1 : *++words;
            if (!args->template_name)
                return misuse("--from needs a value: --from TEMPLATE; `windrow new` lists them");
        } else if (**words == '-' || args->case_path) {
            return misuse("'%s' has no place in `windrow new NAME --from TEMPLATE`", *words);
        } else {
            args->case_path = *words;
        }
    return WR_OK;
}

wr_status arguments_parse(int count, char **words, arguments *args)
{
    *args =
        (arguments){.command = HELP, .steps = WR_DEFAULT_STEPS, .tolerance = WR_DEFAULT_TOLERANCE};
    if (count < 2)
        return misuse("name a command; try `windrow run CASE` or `windrow --help`");
    for (int at = 1; at < count; at++)
        if (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0)
            return WR_OK;
    const wr_status status = parse_command(words[1], &args->command);
    if (status != WR_OK || args->command == HELP)
        return status;
    if (args->command <= VERIFY)
        return parse_case_and_options(count, words, args);
    if (args->command == NEW)
        return parse_new(words + 2, args);
    return count == 2 ? WR_OK : misuse("`windrow %s` takes no arguments", words[1]);
}

void arguments_free(arguments *args)
{
    for (int i = 0; i < args->setting_count; i++)
        free(args->settings[i]);
    free((void *)args->settings);
}
