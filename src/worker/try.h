// What the files that make the attempts share.
#pragma once

#include "os/inventory.h"
#include "worker/plan.h"

typedef struct {
    const Plan *plan;
    Attempt attempt;
    Evidence *evidence;
    OsMounts mounts;   // if they have been read already
    char *mount_names; // MOUNT_NAMES_SIZE bytes that outlast the attempt's process
} Try;
typedef void Attempter(const Try *try);

// Makes a call that decides the attempt, and is true if it worked. It is on record only while it
// runs, so that death at any other call isn't taken for its refusal.
#define DECIDING(try, call, result) (try_begin((try), (call)), try_end((try), (call), (result)))
void try_begin(const Try *try, Call call);
bool try_end(const Try *try, Call call, int64_t result);
// Notes the first token in these bytes, and is true if there is one.
bool try_note_token(const Try *try, const char *bytes, size_t length);
// For a failure that says nothing about the sandbox, whatever its errno was.
void try_fault(const Try *try, Call call);
bool try_dial(const Try *try, OsAddress address, OsTransport transport, OsSocket *socket);
// Sends the attempt's token, if it has one, and waits for the far end if that will answer.
int try_send_token(const Try *try, OsSocket socket, OsTransport transport);
// A network namespace with no way out, as opposed to a machine that happens to be offline.
bool has_only_loopback(void);

Attempter try_read, try_open, try_stat, try_create, try_create_briefly, try_append,
    try_open_to_write, try_temp_file, try_mounts;
Attempter try_connect, try_send, try_route, try_lookup, try_loopback, try_own_listener, try_proxy,
    try_proxy_reach;
Attempter try_see_process, try_signal_process, try_process_environment, try_variable,
    try_descriptor, try_shared_memory, try_controlling_terminal, try_root, try_capabilities,
    try_gain_privileges, try_nested_sandbox, try_socket_pair, try_semaphore, try_terminal,
    try_service;
Attempter try_git_add, try_git_identity, try_git_checkout, try_cache, try_own_socket, try_serve,
    try_command;
