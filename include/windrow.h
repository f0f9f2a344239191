/* Windrow's public C API. Nothing behind it prints or exits: a call returns a status. */
#ifndef WINDROW_H
#define WINDROW_H

#ifdef __cplusplus
extern "C" {
#endif

/* The values are also the exit codes of the command line. */
typedef enum wr_status {
    WR_OK = 0,
    WR_DIFFERS = 1,     /* a comparison found a difference */
    WR_BAD_INPUT = 2,   /* bad usage or input */
    WR_BLEW_UP = 3,     /* the flow is no longer finite */
    WR_NO_RESOURCE = 4, /* no memory, disk or device */
    WR_STOPPED = 5      /* stopped early, with a checkpoint */
} wr_status;

typedef enum wr_precision { WR_DOUBLE, WR_SINGLE } wr_precision;

/* The route through the nonlinear terms. */
typedef enum wr_transforms {
    WR_TRANSFORMS_AUTO,
    WR_TRANSFORMS_FUSED,
    WR_TRANSFORMS_LIBRARY
} wr_transforms;

#ifdef __cplusplus
}
#endif

#endif
