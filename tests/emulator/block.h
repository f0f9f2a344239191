/* What an emulated kernel and the emulator share. */
#pragma once

typedef struct wr_emulated_block {
    unsigned thread, block, blocks;
    char *shared;
    void (*barrier)(struct wr_emulated_block *block);
} wr_emulated_block;
