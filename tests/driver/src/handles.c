// A handle is a serial number and a slot, never a pointer, so a stale or made-up one is an error, not a
// crash.
#include "driver.h"

enum { SLOT_BITS = 20, SLOTS = 1 << SLOT_BITS };

static struct {
    uintptr_t handle;
    Kind kind;
    void *object;
} slots[SLOTS];
static uint32_t free_slots[SLOTS];
static size_t used, free_count, serial;

void *open_handle(Kind kind, void *object) {
    size_t slot = free_count ? free_slots[--free_count] : used++;
    if (slot >= SLOTS) abort();
    slots[slot].handle = ++serial << SLOT_BITS | slot;
    slots[slot].kind = kind;
    slots[slot].object = object;
    return (void *)slots[slot].handle;
}

void *lookup(Kind kind, const void *handle) {
    size_t slot = (uintptr_t)handle % SLOTS;
    return slots[slot].handle == (uintptr_t)handle && slots[slot].kind == kind ? slots[slot].object : NULL;
}

void close_handle(const void *handle) {
    size_t slot = (uintptr_t)handle % SLOTS;
    slots[slot].kind = 0;
    free_slots[free_count++] = slot;
}
