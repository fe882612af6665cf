/* Prints "FILE-NUMBER PATH SHA-256" for each leaf that GMime finds in the files named, with paths
 * numbered as mhtscan numbers them. */
#include <gmime/gmime.h>
#include <stdio.h>

static void print_leaf(int file, const char *path, GMimePart *part) {
    GMimeStream *memory = g_mime_stream_mem_new();
    GMimeDataWrapper *content = g_mime_part_get_content(part);
    if (content)
        g_mime_data_wrapper_write_to_stream(content, memory);
    GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(memory));
    char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes->data, bytes->len);
    printf("%d %s %s\n", file, path, hash);
    g_free(hash);
    g_object_unref(memory);
}

static void print_object(int file, const char *path, GMimeObject *object);

static void print_child(int file, const char *parent_path, int index, GMimeObject *child) {
    char *path = g_strdup_printf("%s.%d", parent_path, index + 1);
    print_object(file, path, child);
    g_free(path);
}

static void print_object(int file, const char *path, GMimeObject *object) {
    if (GMIME_IS_MULTIPART(object)) {
        GMimeMultipart *multipart = GMIME_MULTIPART(object);
        for (int i = 0; i < g_mime_multipart_get_count(multipart); i++)
            print_child(file, path, i, g_mime_multipart_get_part(multipart, i));
    } else if (GMIME_IS_MESSAGE_PART(object)) {
        GMimeMessage *message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));
        if (message)
            print_child(file, path, 0, g_mime_message_get_mime_part(message));
    } else if (GMIME_IS_PART(object)) {
        print_leaf(file, path, GMIME_PART(object));
    }
}

int main(int argc, char **argv) {
    g_mime_init();
    for (int i = 1; i < argc; i++) {
        GMimeStream *stream = g_mime_stream_file_open(argv[i], "rb", NULL);
        if (!stream) {
            perror(argv[i]);
            return 1;
        }
        GMimeParser *parser = g_mime_parser_new_with_stream(stream);
        GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
        if (message) {
            print_object(i - 1, "1", g_mime_message_get_mime_part(message));
            g_object_unref(message);
        }
        g_object_unref(parser);
        g_object_unref(stream);
    }
    return 0;
}
