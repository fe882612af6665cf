/* mhtscan, the command line. */
#include "scanner/cli/console.h"
#include "scanner/cli/options.h"

int main(int count, char **arguments) {
    console_start();
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct invocation call = {.arena = &arena};

    int status;
    const struct command *command = parse_arguments(count, arguments, &call, &status);
    if (command)
        status = command->run(&call);
    /* Whoever reads the status must not trust a report that was cut short. */
    if (!output_finish())
        status = STATUS_TROUBLE;
    arena_free(&arena);
    return status;
}
