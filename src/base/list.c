#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void *list_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    void *larger = mem_alloc_array(*capacity, item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}
