/* A blocking write that outlasts signals and short counts. */
#ifndef MHTSCAN_WORKER_WRITE_FULLY_H
#define MHTSCAN_WORKER_WRITE_FULLY_H

#include "scanner/base/span.h"

/* False, with errno set, unless all is written. */
bool write_fully(int descriptor, span bytes);

#endif
