/* Scans or validates each file through the library and renders its JSON, as an embedding program
 * would. The build profiles it, and the bench times it. */
#include "scanner/mhtscan.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool report_on(struct mhtscan *scanner, bool validates, const char *path) {
    struct stat file;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    size_t size = fstat(descriptor, &file) == 0 ? (size_t)file.st_size : 0;
    void *data =
        size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    if (data == MAP_FAILED)
        return false;
    bool rendered = (validates ? mhtscan_validate : mhtscan_scan)(scanner, data, size, path) &&
                    mhtscan_render(scanner, "json");
    munmap(data, size);
    return rendered;
}

/* library_loop scan|validate FILE... */
int main(int argc, char **argv) {
    struct mhtscan *scanner = mhtscan_new();
    int next = 2;
    while (scanner && next < argc && report_on(scanner, !strcmp(argv[1], "validate"), argv[next]))
        next++;
    mhtscan_free(scanner);
    if (next < argc)
        fprintf(stderr, "cannot %s %s\n", argv[1], argv[next]);
    return next < argc;
}
