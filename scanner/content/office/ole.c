/* Everything in a compound file, whichever program wrote it. */
#include "scanner/content/office/office.h"
#include "scanner/content/sniff.h"

/* Streams have no types, so one becomes a child if its bytes are in a format that we know. Images
 * are the previews of objects. */
static void pass_if_file(struct compound *file, const struct compound_entry *entry, span stream) {
    enum content_class class = sniff_bytes(stream).class;
    if (class != CLASS_EMPTY && class != CLASS_TEXT && class != CLASS_IMAGE &&
        class != CLASS_UNKNOWN)
        unpack_child(file->unpacker, (struct child){.origin = "ole-stream",
                                                    .bytes = stream,
                                                    .offset = entry->offset,
                                                    .steps = SPAN("compound-file"),
                                                    .hidden = !entry->reachable});
}

static void read_stream(struct compound *file, struct compound_entry *entry, struct buf *scratch) {
    static const span encrypted[] = {SPAN_INIT("EncryptedPackage"), SPAN_INIT("\tDRMContent")};
    const struct analysis *analysis = file->unpacker->analysis;
    if (span_in(entry->name, encrypted, COUNT_OF(encrypted))) {
        office_report_encrypted(analysis, entry->offset);
        return;
    }
    span stream = compound_read(file, entry, scratch);
    document_stream_analyse(file->unpacker, entry, stream);
    if (!ole_pass_compressed(file->unpacker, stream, entry->offset))
        pass_if_file(file, entry, stream);
}

bool ole_open(const struct analysis *analysis) {
    struct unpacker unpacker = unpacker_on(analysis, "compound-file");
    struct compound file;
    if (!compound_open(&unpacker, &file))
        return false;
    bool message = msg_open(&file);
    vba_open_projects(&file);
    for (size_t i = 0; i < file.count && unpack_continues(&unpacker); i++)
        if (file.entries[i].storage)
            ole_object_analyse(&file, &file.entries[i]);
    struct buf scratch = buf_on(analysis->arena);
    for (size_t i = 0; i < file.count && unpack_continues(&unpacker); i++)
        if (file.entries[i].stream && !file.entries[i].taken)
            read_stream(&file, &file.entries[i], &scratch);
    buf_free(&scratch);
    return message;
}
