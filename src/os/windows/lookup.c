// Interfaces, and names through the DNS Client service. getaddrinfo would give one answer for "no
// such name" and for "no way to ask".
#include <stdlib.h>

#include "os/windows/win.h"

#include <iphlpapi.h>
#include <windns.h>

static void add_adapter(const IP_ADAPTER_ADDRESSES *adapter, OsInterfaces *interfaces) {
    OsInterface found = {win_text(adapter->FriendlyName), NULL,
                         adapter->IfType == IF_TYPE_SOFTWARE_LOOPBACK};
    for (const IP_ADAPTER_UNICAST_ADDRESS *entry = adapter->FirstUnicastAddress;
         entry && !found.ipv4 && adapter->OperStatus == IfOperStatusUp; entry = entry->Next) {
        const SOCKADDR_INET *address = (const void *)entry->Address.lpSockaddr;
        if (address->si_family == AF_INET)
            found.ipv4 = win_address_text(AF_INET, &address->Ipv4.sin_addr);
    }
    LIST_ADD(*interfaces, found);
}

int os_interfaces(OsInterfaces *interfaces) {
    ULONG size = 16 * 1024, code;
    IP_ADAPTER_ADDRESSES *adapters;
    do
        code = GetAdaptersAddresses(AF_UNSPEC, GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER,
                                    NULL, adapters = mem_alloc(size), &size);
    while (code == ERROR_BUFFER_OVERFLOW);
    if (code != ERROR_SUCCESS)
        return code == ERROR_NO_DATA ? 0 : win_error(code);
    for (; adapters; adapters = adapters->Next)
        add_adapter(adapters, interfaces);
    return 0;
}

Strings os_name_servers(void) { return (Strings){0}; }

typedef struct {
    wchar_t name[DNS_MAX_NAME_BUFFER_LENGTH];
    DNS_RECORDW *records[2];
} Question;

static DWORD WINAPI ask(void *context) {
    Question *question = context;
    DWORD options = DNS_QUERY_BYPASS_CACHE | DNS_QUERY_NO_HOSTS_FILE | DNS_QUERY_NO_NETBT |
                    DNS_QUERY_NO_MULTICAST | DNS_QUERY_TREAT_AS_FQDN;
    DNS_STATUS status = DnsQuery_W(question->name, DNS_TYPE_A, options, NULL,
                                   (DNS_RECORD **)&question->records[0], NULL);
    if (status == ERROR_SUCCESS)
        DnsQuery_W(question->name, DNS_TYPE_AAAA, options, NULL,
                   (DNS_RECORD **)&question->records[1], NULL);
    return (DWORD)status;
}

static int error_of(DWORD status) {
    if (status == ERROR_SUCCESS || status == DNS_ERROR_RCODE_NAME_ERROR ||
        status == DNS_INFO_NO_RECORDS)
        return 0;
    return status == DNS_ERROR_NO_DNS_SERVERS ? -ENETUNREACH : win_error(status);
}

static void take_addresses(DNS_RECORDW *records, Strings *addresses) {
    for (const DNS_RECORDW *record = records; record; record = record->pNext)
        if (record->Flags.S.Section == DnsSectionAnswer &&
            (record->wType == DNS_TYPE_A || record->wType == DNS_TYPE_AAAA))
            strings_add_once(
                addresses,
                win_address_text(record->wType == DNS_TYPE_A ? AF_INET : AF_INET6, &record->Data));
    if (records)
        DnsFree(records, DnsFreeRecordList);
}

// The call has no time limit, so a thread makes it; one that is late keeps its question.
OsLookup os_lookup(const char *name, Strings servers, int timeout_ms) {
    static const OsLookup silence = {.call = "recv",
                                     .error = -ETIMEDOUT}; // the query may have left
    (void)servers;
    OsLookup lookup = {.call = "DnsQuery", .error = -EINVAL};
    Question *question = strlen(name) <= DNS_MAX_NAME_LENGTH ? calloc(1, sizeof *question) : NULL;
    if (!question)
        return lookup;
    wcscpy(question->name, win_wide(name));
    AUTO_CLOSE OsFd thread = OS_NO_FD;
    DWORD status;
    if (win_keep(CreateThread(NULL, 0, ask, question, 0, NULL), &thread) < 0)
        lookup.error = -EAGAIN;
    else if (WaitForSingleObject(win_handle(thread), (DWORD)timeout_ms) != WAIT_OBJECT_0)
        return silence;
    else if (GetExitCodeThread(win_handle(thread), &status))
        lookup.error = error_of(status);
    EACH_ROW (records, question->records)
        take_addresses(*records, &lookup.addresses);
    free(question);
    if (lookup.error == -ETIMEDOUT)
        lookup.call = silence.call;
    return lookup;
}
