/* Keeps a second run out of a case folder. The lock ends with its process, however that ends. */
#pragma once

#include "base/log.h"

/* `*lock` is for wr_folder_unlock. A folder that is taken is WR_BAD_INPUT. */
wr_status wr_folder_lock(const char *folder, wr_log *log, int *lock);

/* Does nothing with a negative `lock`. */
void wr_folder_unlock(const char *folder, int lock);
