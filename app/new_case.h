/* windrow new: a case folder from a template. */
#pragma once

#include "windrow.h"

/* The input files of cases/, sorted by their paths from there. The build embeds them. */
typedef struct template_files {
    int count;
    const char *const *paths, *const *texts;
} template_files;

template_files embedded_templates(void);

/* Either may be null. With neither, it lists the templates. */
wr_status new_case(const char *folder, const char *template_name);
