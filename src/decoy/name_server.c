#include "decoy/name_server.h"

enum { HEADER_SIZE = 12, LONGEST_LABEL = 63, TYPE_AND_CLASS = 4, HOSTS = 254 };

// A withdrawn range. Some proxies take the ranges that are kept for documentation for local ones.
static const unsigned char network[] = {192, 88, 99};

static unsigned char host_number(const char *name) {
    name = str_lower(name);
    return (unsigned char)(1 + bytes_hash(name, strlen(name)) % HOSTS);
}

const char *name_server_address(const char *name) {
    return str_format("%d.%d.%d.%d", network[0], network[1], network[2], host_number(name));
}

// Returns where the question ends, or 0.
static size_t read_question(const unsigned char *packet, size_t length, Buf *name) {
    size_t at = HEADER_SIZE;
    for (; at < length && packet[at]; at += 1 + (size_t)packet[at]) {
        if (packet[at] > LONGEST_LABEL || at + 1 + packet[at] > length)
            return 0;
        buf_add(name, name->length ? "." : "");
        buf_add_n(name, packet + at + 1, packet[at]);
    }
    return at + 1 + TYPE_AND_CLASS <= length ? at + 1 + TYPE_AND_CLASS : 0;
}

size_t name_server_answer(unsigned char *packet, size_t length, size_t room) {
    // The question's name again, an address on the internet, no time to live, and four bytes.
    static const unsigned char record[] = {0xC0, HEADER_SIZE, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4};
    Buf name = {0};
    size_t end = read_question(packet, length, &name);
    if (!end || end + sizeof record + sizeof network + 1 > room)
        return 0;
    bool wants_ipv4 = memcmp(packet + end - TYPE_AND_CLASS, record + 2, TYPE_AND_CLASS) == 0;
    const unsigned char header[] = {0x81, 0x80, 0, 1, 0, wants_ipv4, 0, 0, 0, 0};
    memcpy(packet + 2, header, sizeof header);
    if (!wants_ipv4)
        return end;
    memcpy(packet + end, record, sizeof record);
    end += sizeof record;
    memcpy(packet + end, network, sizeof network);
    packet[end + sizeof network] = host_number(buf_text(&name));
    return end + sizeof network + 1;
}
