/* Prints the verdict and the findings for a file.
 *
 *     cc scan.c $(pkg-config --cflags --libs mhtscan) -o scan && ./scan page.mht
 */
#include <mhtscan.h>

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    static const char *const verdicts[] = {"clean", "incomplete", "suspicious", "dangerous"};
    if (argc != 2) {
        fprintf(stderr, "usage: %s FILE\n", argv[0]);
        return 2;
    }
    struct stat file;
    int descriptor = open(argv[1], O_RDONLY);
    void *data = descriptor < 0 || fstat(descriptor, &file) != 0
                     ? MAP_FAILED
                     : mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    struct mhtscan *scanner = data == MAP_FAILED ? NULL : mhtscan_new();
    if (!scanner) {
        perror(argv[1]);
        return 2;
    }

    const struct mhtscan_result *result =
        mhtscan_scan(scanner, data, (size_t)file.st_size, argv[1]);
    printf("%s: %s\n", argv[1], verdicts[result->verdict]);
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct mhtscan_entry *finding = &result->findings[i];
        printf("  %s %s in part %s: %s\n", finding->level, finding->id, finding->part,
               finding->message);
    }
    int status = result->verdict >= MHTSCAN_SUSPICIOUS ? 1 : result->complete ? 0 : 2;
    mhtscan_free(scanner);
    return status;
}
