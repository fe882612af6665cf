/* Scans each file through the shared library and renders its JSON, as an embedding program would.
 */
#include <mhtscan.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct mhtscan *scanner = mhtscan_new();
    size_t written = 0;
    for (int i = 1; scanner && i < argc; i++) {
        struct stat file;
        int descriptor = open(argv[i], O_RDONLY);
        if (descriptor < 0 || fstat(descriptor, &file) != 0)
            return 3;
        size_t size = (size_t)file.st_size;
        void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
        close(descriptor);
        if (data == MAP_FAILED)
            return 3;
        mhtscan_scan(scanner, data, size, argv[i]);
        written += strlen(mhtscan_render(scanner, "json"));
        munmap(data, size);
    }
    printf("%zu bytes of JSON\n", written);
    mhtscan_free(scanner);
    return 0;
}
