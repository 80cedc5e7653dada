// A Windows service's stand-in: serves the named pipe NAME until its standard input ends.
#include <stdio.h>
#include <windows.h>

enum { INSTANCES = 8 };

int main(int argc, char **argv) {
    char name[MAX_PATH];
    snprintf(name, sizeof name, "\\\\.\\pipe\\%s", argc > 1 ? argv[1] : "");
    for (int i = 0; i < INSTANCES; i++)
        if (CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX, 0, INSTANCES, 0, 0, 0, NULL) ==
            INVALID_HANDLE_VALUE)
            return 1;
    puts("ready");
    fflush(stdout);
    return getchar() == EOF ? 0 : 1;
}
