#include "scanner/mime/field_kind.h"

#include "scanner/base/lexicon.h"

static const span names[] = {
#define KIND(id, name) SPAN_INIT(name),
#include "scanner/mime/field_kinds.def"
#undef KIND
};

static const unsigned char tags[LEXICON_ROOM(FIELD_OTHER)] = {
#define KIND(id, name) LEXICON_TAG(name),
#include "scanner/mime/field_kinds.def"
#undef KIND
};

enum mime_field_kind field_kind(span name) {
    return (enum mime_field_kind)lexicon_find(name, names, tags, FIELD_OTHER);
}

const char *field_kind_name(enum mime_field_kind kind) {
    return (const char *)names[kind].ptr;
}
