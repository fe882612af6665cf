/* Puts each file through the library as the programs would, so that the build can profile it. */
#include "scanner/mhtscan.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool train_on(struct mhtscan *scanner, const char *path) {
    struct stat file;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    size_t size = fstat(descriptor, &file) == 0 ? (size_t)file.st_size : 0;
    void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    if (data == MAP_FAILED)
        return false;
    bool rendered = mhtscan_scan(scanner, data, size, path) && mhtscan_render(scanner, "json") &&
                    mhtscan_validate(scanner, data, size, path) && mhtscan_render(scanner, "json");
    munmap(data, size);
    return rendered;
}

int main(int argc, char **argv) {
    struct mhtscan *scanner = mhtscan_new();
    int next = 1;
    while (scanner && next < argc && train_on(scanner, argv[next]))
        next++;
    mhtscan_free(scanner);
    if (next < argc)
        fprintf(stderr, "cannot train on %s\n", argv[next]);
    return next < argc;
}
