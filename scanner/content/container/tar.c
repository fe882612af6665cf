/* Extension headers before a tar member may repeat or contradict each other, and each program then
 * picks its own. libarchive tells only its pick, so they are read again here. */
#include "scanner/content/container/readers.h"

enum { BLOCK = 512, LONGEST_NAME = 100, SIZE = 124, SIZE_DIGITS = 12, TYPE = 156 };

/* The number that `text` begins with. */
static size_t leading_number(span text, unsigned base) {
    size_t number = 0;
    for (size_t i = 0; i < SIZE_DIGITS && ascii_is_digit(span_at(text, i)); i++)
        number = number * base + text.ptr[i] - '0';
    return number;
}

/* The value of the next pax record, "length key=value\n", with this key. Absent if there is none.
 */
static span take_record(span *records, span key) {
    for (size_t length; (length = leading_number(*records, 10));) {
        span record = span_sub(*records, 0, length - 1);
        *records = span_from(*records, length);
        span_cut(&record, ' ');
        if (span_eq(span_cut(&record, '='), key))
            return record;
    }
    return NO_SPAN;
}

static bool has_record(span records, span key) {
    return take_record(&records, key).ptr;
}

static bool names_other_type(span stored, span name) {
    span extension = name_extension(stored);
    return extension.len && !span_ieq(extension, name_extension(name));
}

bool tar_headers_disagree(span headers, span name) {
    bool renamed = false, extended = false;
    while (headers.len >= BLOCK) {
        size_t size = leading_number(span_trim(span_sub(headers, SIZE, SIZE_DIGITS)), 8);
        span data = span_sub(headers, BLOCK, size);
        switch (headers.ptr[TYPE]) {
        case 'A': /* an access list to libarchive, a file to GNU tar */
            return true;
        case 'g': /* libarchive ignores it */
            if (has_record(data, SPAN("path")) || has_record(data, SPAN("size")))
                return true;
            break;
        case 'x':
        case 'X':
            if (extended)
                return true;
            extended = true;
            for (span path; (path = take_record(&data, SPAN("path"))).ptr; renamed = true)
                if (names_other_type(path, name))
                    return true;
            break;
        case 'L':
            if (names_other_type(data, name))
                return true;
            renamed = true;
            break;
        case 'K':
            break;
        default:
            /* 7-Zip does not take the name from the records of a sparse file. */
            if (extended && !renamed && names_other_type(span_sub(headers, 0, LONGEST_NAME), name))
                return true;
            size = 0;
        }
        headers = span_from(headers, BLOCK + (size + BLOCK - 1) / BLOCK * BLOCK);
    }
    return false;
}
