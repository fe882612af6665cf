/* The fuzz targets. Each takes any bytes, and an arena that is freed after it. */
#ifndef MHTSCAN_FUZZ_TARGETS_H
#define MHTSCAN_FUZZ_TARGETS_H

#include "tests/fuzz/properties.h"

void fuzz_rules(span bytes, struct arena *arena);
void fuzz_milter(span bytes, struct arena *arena);
void fuzz_clamd(span bytes, struct arena *arena);
void fuzz_http(span bytes, struct arena *arena);

/* libFuzzer's entry. The environment variable TARGET chooses the target. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
