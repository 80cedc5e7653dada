#include "scan/path_attempts.h"

typedef struct {
    const char *path;
    int *result;
} SocketConnection;

static void connect_to_socket(void *context) {
    const SocketConnection *connection = context;
    *connection->result = os_connect_only((OsAddress){OS_UNIX, connection->path, 0});
}

// In a child, since a filter that kills for a socket must not cost the files.
static int try_socket(const char *path) {
    SocketConnection connection = {path, os_shared_memory(sizeof(int))};
    if (!connection.result)
        return -ENOMEM;
    *connection.result = -EIO;
    return os_isolate(connect_to_socket, &connection) == OS_REFUSED_CALL ? -EPERM
                                                                         : *connection.result;
}

int try_path_read(const char *path, OsFileKind kind) {
    return kind == OS_SOCKET ? try_socket(path) : os_try_read(path);
}

int try_path_write(const char *path, OsFileKind kind) {
    if (kind == OS_FOLDER)
        return os_try_folder_write(path);
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_APPEND, &fd);
    return result == -ETXTBSY ? 1 : result; // a running program, whose permissions have passed
}
