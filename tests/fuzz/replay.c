/* Runs the target that TARGET names on each file, without libFuzzer. Each name is printed first, so
 * the last one is that of the input that failed. */
#include "rules/engine/yaml_tree.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        fprintf(stderr, "%s\n", paths[i]);
        struct arena arena = unlimited_arena();
        struct buf errors = buf_on(&arena);
        span bytes = tree_read(&(struct tree_file){&arena, &errors, paths[i], false});
        REQUIRE(bytes.ptr);
        /* In a block of exactly its size, so that a read past the end shows. */
        unsigned char *exact = arena_resize(&arena, NULL, bytes.len);
        LLVMFuzzerTestOneInput(memcpy(exact, bytes.ptr, bytes.len), bytes.len);
        arena_free(&arena);
    }
    printf("%d inputs\n", count - 1);
    return 0;
}
