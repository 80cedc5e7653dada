// A minimal seccomp sandbox.
//
//   seccomp [-k] [-d CALL]... COMMAND...
//
// Without -d it refuses internet sockets and unshare; with it, the calls named. The refusal is
// EPERM, or with -k the death of the process.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALL(name) \
    { #name, SYS_##name }
static const struct {
    const char *name;
    unsigned number;
} calls[] = {CALL(bind),   CALL(close),      CALL(connect), CALL(kill),        CALL(sendto),
             CALL(socket), CALL(socketpair), CALL(unshare), {"listmount", 458}};

typedef struct {
    struct sock_filter steps[128];
    unsigned short count;
    unsigned refusal;
} Filter;

static void add(Filter *filter, struct sock_filter step) { filter->steps[filter->count++] = step; }

static void load(Filter *filter, unsigned offset) {
    add(filter, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset));
}

static void refuse_if(Filter *filter, unsigned value) {
    add(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1));
    add(filter, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, filter->refusal));
}

static void refuse_the_usual(Filter *filter) {
    refuse_if(filter, SYS_unshare);
    add(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 5));
    load(filter, offsetof(struct seccomp_data, args[0]));
    refuse_if(filter, AF_INET);
    refuse_if(filter, AF_INET6);
}

int main(int argc, char **argv) {
    Filter filter = {.refusal = SECCOMP_RET_ERRNO | EPERM};
    load(&filter, offsetof(struct seccomp_data, nr));
    for (int option; filter.count < 100 && (option = getopt(argc, argv, "+kd:")) != -1;) {
        if (option == 'k')
            filter.refusal = SECCOMP_RET_KILL_PROCESS;
        for (size_t i = 0; option == 'd' && i < sizeof calls / sizeof calls[0]; i++)
            if (strcmp(optarg, calls[i].name) == 0)
                refuse_if(&filter, calls[i].number);
    }
    if (filter.count == 1)
        refuse_the_usual(&filter);
    add(&filter, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    struct sock_fprog program = {filter.count, filter.steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
        execvp(argv[optind], argv + optind);
    perror("seccomp");
    return 125;
}
