// One list of errors, so that a name and its text are the same with every C library.
#include <stdlib.h>

#include "os/os.h"

typedef struct {
    int number;
    const char *name, *text;
} KnownError;

#define KNOWN(error, text) \
    { error, #error, text }
static const KnownError known_errors[] = {
    KNOWN(EPERM, "Operation not permitted"),
    KNOWN(EACCES, "Permission denied"),
    KNOWN(EROFS, "Read-only file system"),
    KNOWN(ENOENT, "No such file or directory"),
    KNOWN(ENOTDIR, "Not a directory"),
    KNOWN(EISDIR, "Is a directory"),
    KNOWN(EEXIST, "File exists"),
    KNOWN(ENOTEMPTY, "Directory not empty"),
    KNOWN(ELOOP, "Too many levels of symbolic links"),
    KNOWN(ENAMETOOLONG, "File name too long"),
    KNOWN(ESRCH, "No such process"),
    KNOWN(EBADF, "Bad file descriptor"),
    KNOWN(EINTR, "Interrupted system call"),
    KNOWN(EIO, "Input/output error"),
    KNOWN(ENXIO, "No such device or address"),
    KNOWN(ENODEV, "No such device"),
    KNOWN(ENOEXEC, "Exec format error"),
    KNOWN(E2BIG, "Argument list too long"),
    KNOWN(EFBIG, "File too large"),
    KNOWN(EAGAIN, "Resource temporarily unavailable"),
    KNOWN(EBUSY, "Device or resource busy"),
    KNOWN(ENOMEM, "Cannot allocate memory"),
    KNOWN(ENOSPC, "No space left on device"),
    KNOWN(EMFILE, "Too many open files"),
    KNOWN(ENFILE, "Too many open files in system"),
    KNOWN(EOVERFLOW, "Value too large for defined data type"),
    KNOWN(EINVAL, "Invalid argument"),
    KNOWN(ENOSYS, "Function not implemented"),
    KNOWN(ENOTSUP, "Operation not supported"),
    KNOWN(EPIPE, "Broken pipe"),
    KNOWN(EPROTO, "Protocol error"),
    KNOWN(EPROTOTYPE, "Protocol wrong type for socket"),
    KNOWN(ENOTSOCK, "Socket operation on non-socket"),
    KNOWN(EAFNOSUPPORT, "Address family not supported by protocol"),
    KNOWN(EADDRINUSE, "Address already in use"),
    KNOWN(EADDRNOTAVAIL, "Cannot assign requested address"),
    KNOWN(ENETDOWN, "Network is down"),
    KNOWN(ENETUNREACH, "Network is unreachable"),
    KNOWN(EHOSTUNREACH, "No route to host"),
    KNOWN(ECONNREFUSED, "Connection refused"),
    KNOWN(ECONNRESET, "Connection reset by peer"),
    KNOWN(ETIMEDOUT, "Connection timed out"),
};

static const KnownError *find_error(int error) {
    EACH_ROW (known, known_errors)
        if (known->number == abs(error))
            return known;
    return NULL;
}

const char *os_error_name(int error) {
    const KnownError *known = find_error(error);
    return known ? known->name : str_format("E%d", abs(error));
}

const char *os_error_text(int error) {
    const KnownError *known = find_error(error);
    return known ? known->text : str_copy(strerror(abs(error)));
}

int os_error_from_name(const char *name) {
    EACH_ROW (known, known_errors)
        if (str_eq(known->name, name))
            return known->number;
    int64_t number;
    return str_to_int(str_after(name, "E"), 1, 99999, &number) ? (int)number : 0;
}
