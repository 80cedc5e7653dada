#include "os/linux/powers.h"

#include <linux/capability.h>
#include <sys/syscall.h>

#include "os/posix/posix.h"

static bool are_aside;

int linux_put_powers_aside(void) {
    are_aside = true;
    return linux_use_powers(false);
}

int linux_use_powers(bool is_using) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{0}};
    if (!are_aside)
        return 0;
    if (syscall(SYS_capget, &header, sets) < 0)
        return -errno;
    EACH_ROW (set, sets)
        set->effective = is_using ? set->permitted : 0;
    return (int)CHECKED(syscall(SYS_capset, &header, sets));
}
