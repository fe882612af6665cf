#include "scanner/content/container/compound.h"

#define LAST_SECTOR 0xFFFFFFFAU

enum { RECORD_SIZE = 128, MINI_SHIFT = 6, MINI_CUTOFF = 4096, LONGEST_NAME = 31 * 3 };
enum header_field {
    SECTOR_SHIFT = 0x1E,
    FAT_SECTORS = 0x2C,
    FIRST_DIRECTORY_SECTOR = 0x30,
    FIRST_MINI_FAT_SECTOR = 0x3C,
    FIRST_DIFAT_SECTOR = 0x44,
    DIFAT = 0x4C,
    HEADER_SIZE = 0x200,
};
enum record_field {
    NAME_LENGTH = 0x40,
    TYPE = 0x42,
    LEFT = 0x44,
    RIGHT = 0x48,
    CHILD = 0x4C,
    CLASS_ID = 0x50,
    START = 0x74,
    SIZE = 0x78
};
enum entry_type { STORAGE = 1, STREAM = 2 };

static span sector_at(const struct sector_space *space, uint32_t number) {
    return span_sub(space->bytes, (size_t)number << space->shift, (size_t)1 << space->shift);
}

static uint32_t next_sector(const struct sector_space *space, uint32_t number) {
    return number < space->table.len / 4 ? span_le32(space->table, (size_t)number * 4) : UINT32_MAX;
}

static bool space_start(struct sector_space *space, struct arena *arena, span bytes,
                        unsigned shift) {
    size_t count = (bytes.len + ((size_t)1 << shift) - 1) >> shift;
    *space = (struct sector_space){bytes, NO_SPAN, shift, ARENA_ARRAY(arena, uint32_t, count + 1),
                                   count};
    return space->owners;
}

static void report_loop(const struct compound *file, size_t offset) {
    const struct analysis *analysis = file->unpacker->analysis;
    report_gap(analysis->report, GAP_DAMAGED, "sector-loop", analysis_site(analysis, offset),
               "A chain in this compound file leads back into itself.");
}

/* Takes the sectors of a chain for it alone, and gives how many of `size` bytes they hold. `offset`
 * is that of the field that starts the chain. */
static size_t claim_chain(struct compound *file, struct sector_space *space, uint32_t sector,
                          size_t size, size_t offset) {
    uint32_t chain = ++file->chains;
    size_t found = 0;
    for (; found < size && sector < space->count && !space->owners[sector];
         sector = next_sector(space, sector)) {
        space->owners[sector] = chain;
        found += sector_at(space, sector).len;
    }
    if (sector < space->count && space->owners[sector] == chain)
        report_loop(file, offset);
    return size_min(found, size);
}

/* `size` must have been claimed. */
static span read_chain(const struct sector_space *space, uint32_t first, size_t size,
                       struct buf *scratch) {
    uint32_t last = first;
    while (((size_t)(last - first) + 1) << space->shift < size &&
           next_sector(space, last) == last + 1)
        last++;
    if (((size_t)(last - first) + 1) << space->shift >= size)
        return size ? span_sub(space->bytes, (size_t)first << space->shift, size) : SPAN("");
    scratch->len = 0;
    buf_reserve(scratch, size);
    for (uint32_t sector = first; scratch->len < size && !scratch->failed;
         sector = next_sector(space, sector))
        buf_add(scratch, span_sub(sector_at(space, sector), 0, size - scratch->len));
    return buf_span(scratch);
}

/* A chain of the file's own, which lasts as long as the arena. */
static span read_structure(struct compound *file, span fields, size_t field, size_t size) {
    struct buf copy = buf_on(file->unpacker->analysis->arena);
    uint32_t first = span_le32(fields, field);
    return read_chain(&file->sectors, first, claim_chain(file, &file->sectors, first, size, field),
                      &copy);
}

static span read_fat(struct compound *file, span header) {
    struct sector_space *space = &file->sectors;
    struct buf fat = buf_on(file->unpacker->analysis->arena);
    span list = span_between(header, DIFAT, HEADER_SIZE);
    uint32_t next = span_le32(header, FIRST_DIFAT_SECTOR), chain = ++file->chains;
    for (;;) {
        for (size_t at = 0; at < list.len && fat.len / 4 < space->count; at += 4)
            buf_add(&fat, sector_at(space, span_le32(list, at)));
        if (next >= space->count || span_le32(header, FAT_SECTORS) <= (HEADER_SIZE - DIFAT) / 4)
            break;
        if (space->owners[next]) {
            report_loop(file, FIRST_DIFAT_SECTOR);
            break;
        }
        space->owners[next] = chain;
        list = sector_at(space, next);
        list.len -= size_min(list.len, 4);
        next = span_le32(sector_at(space, next), list.len);
    }
    return buf_span(&fat);
}

/* The room for the name, up to where the length field ends it. That counts the terminator too. */
static span name_field(span record) {
    size_t size = span_le16(record, NAME_LENGTH) & ~1U;
    return span_sub(record, 0, (size > 2 ? size_min(size, NAME_LENGTH) : NAME_LENGTH) - 2);
}

/* Some readers would go on to a terminator, and so find the entry under another name. */
static bool has_two_names(span record) {
    span field = name_field(record);
    for (size_t at = 0; at <= field.len; at += 2)
        if (!span_le16(record, at))
            return false;
    return true;
}

static span record_name(struct arena *arena, span record) {
    unsigned char name[LONGEST_NAME];
    span field = name_field(record);
    size_t length = 0;
    for (uint16_t unit; (unit = span_le16(field, 2 * length)); name[length++] = (unsigned char)unit)
        if (unit >= 0x80)
            return code_page_string(arena, CODE_PAGE_UTF16, field);
    return arena_copy(arena, span_of(name, length));
}

/* The parent's number and the name in lower case. `key` has room for the longest. */
static span name_key(const struct compound *file, const struct compound_entry *parent, span name,
                     unsigned char *key) {
    size_t number = (size_t)(parent - file->entries);
    memcpy(key, &number, sizeof number);
    name = span_sub(name, 0, LONGEST_NAME);
    for (size_t i = 0; i < name.len; i++)
        key[sizeof number + i] = ascii_lower(name.ptr[i]);
    return span_of(key, sizeof number + name.len);
}

struct compound_entry *compound_find(const struct compound *file,
                                     const struct compound_entry *storage, span name) {
    unsigned char key[sizeof(size_t) + LONGEST_NAME];
    return storage ? table_get(&file->by_name, name_key(file, storage, name, key)) : NULL;
}

static struct compound_entry *linked(const struct compound *file,
                                     const struct compound_entry *entry, enum record_field link) {
    uint32_t number = span_le32(entry->record, link);
    return number && number < file->count ? &file->entries[number] : NULL;
}

/* Gives `top` and all below and beside it their parents. The entries that wait are chained by
 * `next_sibling`, which gets its real value later. */
static void adopt_tree(struct compound *file, struct compound_entry *top, bool reachable) {
    static const enum record_field links[] = {LEFT, RIGHT, CHILD};
    top->parent = file->entries;
    for (struct compound_entry *waiting = top; waiting;) {
        struct compound_entry *entry = waiting;
        waiting = entry->next_sibling;
        entry->reachable = reachable;
        for (size_t i = reachable || entry != top ? 0 : 2; i < (entry->storage ? 3 : 2); i++) {
            struct compound_entry *other = linked(file, entry, links[i]);
            if (other && other->parent && reachable)
                UNPACK_GAP(file->unpacker, GAP_DAMAGED, entry->offset,
                           "The directory of this compound file is not a tree.");
            if (!other || other->parent)
                continue;
            other->parent = links[i] == CHILD ? entry : entry->parent;
            other->next_sibling = waiting;
            waiting = other;
        }
    }
}

static void build_tree(struct compound *file) {
    struct arena *arena = file->unpacker->analysis->arena;
    struct compound_entry *root = file->entries, *top = linked(file, root, CHILD);
    if (top)
        adopt_tree(file, top, true);
    for (size_t i = 1; i < file->count; i++)
        if (root[i].storage && !root[i].parent)
            adopt_tree(file, &root[i], false);
    for (struct compound_entry *entry = root + file->count - 1; entry > root; entry--) {
        if (!entry->storage && !entry->stream)
            continue;
        entry->parent = entry->parent ? entry->parent : root;
        entry->next_sibling = entry->parent->first_child;
        entry->parent->first_child = entry;
        unsigned char key[sizeof(size_t) + LONGEST_NAME];
        struct table_entry *slot = table_put(
            &file->by_name, arena_copy(arena, name_key(file, entry->parent, entry->name, key)));
        struct compound_entry *namesake = slot ? slot->value : NULL;
        if (namesake && namesake->reachable && entry->reachable)
            UNPACK_GAP(file->unpacker, GAP_DAMAGED, entry->offset,
                       "This compound file has two entries named %s.", QUOTE(entry->name));
        if (entry->reachable && has_two_names(entry->record))
            UNPACK_GAP(file->unpacker, GAP_DAMAGED, entry->offset,
                       "The name %s in this compound file goes on past its length.",
                       QUOTE(entry->name));
        if (slot && (!namesake || entry->reachable))
            slot->value = entry;
    }
}

static bool read_directory(struct compound *file, span header) {
    struct arena *arena = file->unpacker->analysis->arena;
    span directory = read_structure(file, header, FIRST_DIRECTORY_SECTOR, SIZE_MAX);
    file->count = directory.len / RECORD_SIZE;
    file->entries = file->count ? ARENA_ARRAY(arena, struct compound_entry, file->count) : NULL;
    if (!file->entries)
        return false;
    const struct sector_space *space = &file->sectors;
    uint32_t sector = span_le32(header, FIRST_DIRECTORY_SECTOR);
    for (size_t i = 0; i < file->count; i++) {
        size_t in_sector = i * RECORD_SIZE & (((size_t)1 << space->shift) - 1);
        sector = i && !in_sector ? next_sector(space, sector) : sector;
        span record = span_sub(directory, i * RECORD_SIZE, RECORD_SIZE);
        file->entries[i] = (struct compound_entry){
            .name = record_name(arena, record),
            .class_id = span_sub(record, CLASS_ID, 16),
            .record = record,
            .offset = (((size_t)sector + 1) << space->shift) + in_sector,
            .storage = !i || span_at(record, TYPE) == STORAGE,
            .stream = i && span_at(record, TYPE) == STREAM,
            .reachable = !i,
        };
    }
    if (next_sector(space, sector) <= LAST_SECTOR && next_sector(space, sector) >= space->count)
        UNPACK_GAP(file->unpacker, GAP_DAMAGED, header.len,
                   "The directory of this compound file is cut short.");
    return true;
}

static bool is_mini(const struct compound_entry *entry) {
    return span_le32(entry->record, SIZE) < MINI_CUTOFF;
}

static void claim_streams(struct compound *file, bool reachable) {
    for (struct compound_entry *entry = file->entries; entry < file->entries + file->count;
         entry++) {
        if (!entry->stream || entry->reachable != reachable)
            continue;
        size_t size = span_le32(entry->record, SIZE);
        entry->size = claim_chain(file, is_mini(entry) ? &file->mini_sectors : &file->sectors,
                                  span_le32(entry->record, START), size, entry->offset + START);
        if (entry->size < size && reachable)
            UNPACK_GAP(file->unpacker, GAP_DAMAGED, entry->offset,
                       "Only %zu of the %zu bytes of the stream %s are in this compound file.",
                       entry->size, size, QUOTE(entry->name));
    }
}

bool compound_open(struct unpacker *unpacker, struct compound *file) {
    struct arena *arena = unpacker->analysis->arena;
    span bytes = analysis_bytes(unpacker->analysis);
    unsigned shift = span_le16(bytes, SECTOR_SHIFT) == 12 ? 12 : 9;
    *file = (struct compound){.unpacker = unpacker, .by_name = table_on(arena)};
    if (!space_start(&file->sectors, arena, span_from(bytes, (size_t)1 << shift), shift))
        return false;
    file->sectors.table = read_fat(file, bytes);
    if (!read_directory(file, bytes) || span_le16(bytes, SECTOR_SHIFT) != shift) {
        if (unpack_continues(unpacker))
            UNPACK_GAP(unpacker, GAP_DAMAGED, 0,
                       "This compound file has no directory that can be read.");
        return false;
    }
    span root = file->entries->record;
    /* Some writers leave the root's size too small, so its chain decides. */
    span mini_stream = read_structure(file, root, START, span_le32(root, SIZE) ? SIZE_MAX : 0);
    if (!space_start(&file->mini_sectors, arena, mini_stream, MINI_SHIFT))
        return false;
    file->mini_sectors.table =
        read_structure(file, bytes, FIRST_MINI_FAT_SECTOR, file->mini_sectors.count * 4);
    build_tree(file);
    claim_streams(file, true);
    claim_streams(file, false);
    return unpack_continues(unpacker);
}

span compound_read(const struct compound *file, const struct compound_entry *entry,
                   struct buf *scratch) {
    if (!entry || !entry->size)
        return SPAN("");
    return read_chain(is_mini(entry) ? &file->mini_sectors : &file->sectors,
                      span_le32(entry->record, START), entry->size, scratch);
}
