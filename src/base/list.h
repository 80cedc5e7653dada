// Growing arrays in the current arena. A zeroed list is empty; adding may move the items.
#pragma once

#include <stddef.h>

#include "base/mem.h"

#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define LIST_ADD(list, ...)                                                              \
    do {                                                                                 \
        __typeof__((list).items[0]) added_ = __VA_ARGS__;                                \
        (list).items =                                                                   \
            list_make_room((list).items, (list).count, &(list).capacity, sizeof added_); \
        (list).items[(list).count++] = added_;                                           \
    } while (0)

#define LIST_LAST(list) (&(list).items[(list).count - 1])
#define LIST_SORT(list, compare) \
    list_sort((list).items, (list).count, sizeof((list).items[0]), (compare))

// `item` points at each element in turn.
#define EACH(item, list)                                   \
    for (__typeof__((list).items[0]) *item = (list).items; \
         item && item < (list).items + (list).count; item++)
#define EACH_ROW(row, table) \
    for (__typeof__((table)[0]) *row = (table); row < (table) + COUNT(table); row++)

__attribute__((returns_nonnull)) void *list_make_room(void *items, size_t count, size_t *capacity,
                                                      size_t item_size);
void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *));
