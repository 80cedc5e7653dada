#include "base/secret_commands.h"

// A name that ends in * stands for all that start with it.
typedef struct {
    const char *programs, *secret;
} Row;

static const Row options[] = {
    {"mysql* mariadb* 7z 7za 7zz rar unrar", "-p"},
    {"sshpass login mongo* cqlsh cypher-shell couchbase-cli rabbitmqadmin", "-p "},
    {"redis-cli redis-benchmark valkey-cli keydb-cli", "-a "},
    {"sqlcmd bcp osql tsql mosquitto_* ipmitool zip unzip", "-P "},
    {"ldap*", "-w "},
    {"smbclient rpcclient", "-U "},
};

static const Row subcommands[] = {
    {"vault bao", "login unseal lookup renew revoke unwrap put"},
    {"bw", "login unlock"},
    {"ngrok", "authtoken add-authtoken add-api-key"},
    {"rabbitmqctl", "add_user change_password authenticate_user"},
    {"nmcli", "password"},
    {"htpasswd", "-b -bc -cb -bB -Bb -nb -bn -nbB -Bbn -Bbc"},
    {"redis-cli valkey-cli", "auth AUTH"},
};

// This runs for every word of every process, so it allocates nothing.
static bool lists(const char *names, const char *word, size_t length) {
    for (const char *name = names; length && *word && (name = strchr(name, *word)); name++) {
        if (name > names && name[-1] != ' ')
            continue;
        size_t size = strcspn(name, " *");
        bool fits = name[size] == '*' ? length >= size : length == size;
        if (fits && memcmp(name, word, size) == 0)
            return true;
    }
    return false;
}

static unsigned rows_naming(const Row *rows, size_t count, const char *word, size_t length) {
    unsigned found = 0;
    for (size_t i = 0; length > 1 && i < count; i++)
        found |= (unsigned)lists(rows[i].programs, word, length) << i;
    return found;
}

void secret_commands_note(SecretCommands *named, const char *word, size_t length) {
    named->with_option |= rows_naming(options, COUNT(options), word, length);
    named->with_subcommand |= rows_naming(subcommands, COUNT(subcommands), word, length);
}

// Of two rows with one letter, the later is the wider.
const char *secret_commands_option(SecretCommands named, const char *word) {
    for (size_t i = COUNT(options); named.with_option && i-- > 0;)
        if (named.with_option & 1U << i && strncmp(word, options[i].secret, 2) == 0)
            return options[i].secret;
    return NULL;
}

bool secret_commands_announce(SecretCommands named, const char *word, size_t length) {
    for (size_t i = 0; named.with_subcommand && i < COUNT(subcommands); i++)
        if (named.with_subcommand & 1U << i && lists(subcommands[i].secret, word, length))
            return true;
    return false;
}
