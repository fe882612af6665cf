/* What media types and extensions promise. */
#include "scanner/content/file/format.h"

#include "scanner/base/lexicon.h"

static const span type_names[FILE_FORMATS] = {
#define TYPE(id, name, class, family) SPAN_INIT(name),
#include "scanner/content/file/types.def"
#undef TYPE
};

static const struct {
    unsigned char class, family;
} formats[FILE_FORMATS] = {
#define TYPE(id, name, class, family) {CLASS_##class, FILE_##family},
#include "scanner/content/file/types.def"
#undef TYPE
};

static const unsigned char type_tags[LEXICON_ROOM(FILE_FORMATS)] = {
#define TYPE(id, name, class, family) LEXICON_TAG(name),
#include "scanner/content/file/types.def"
#undef TYPE
};

#define OFFICE "application/vnd.openxmlformats-officedocument."
// clang-format off
#define ALIASES(IS) \
    IS("text/xml", XML) IS("text/xsl", XML) IS("text/scriptlet", HTML) \
    IS("text/x-component", HTML) IS("text/x-server-parsed-html", HTML) \
    IS("application/javascript", JAVASCRIPT) IS("application/x-javascript", JAVASCRIPT) \
    IS("application/ecmascript", JAVASCRIPT) IS("application/x-ecmascript", JAVASCRIPT) \
    IS("text/ecmascript", JAVASCRIPT) IS("text/x-javascript", JAVASCRIPT) \
    IS("text/jscript", JAVASCRIPT) IS("text/livescript", JAVASCRIPT) IS("text/vbs", VBSCRIPT) \
    IS("application/x-vbs", VBSCRIPT) IS("application/x-vbscript", VBSCRIPT) \
    IS("application/json", TEXT) IS("application/x-mimearchive", MHTML) \
    IS("message/global", MESSAGE) IS("message/news", MESSAGE) IS("application/x-msdownload", PE) \
    IS("application/x-dosexec", PE) IS("application/x-msdos-program", PE) \
    IS("application/x-executable", ELF) IS("application/x-zip-compressed", ZIP) \
    IS("application/x-zip", ZIP) IS(OFFICE "wordprocessingml.document", OOXML) \
    IS(OFFICE "spreadsheetml.sheet", OOXML) IS(OFFICE "presentationml.presentation", OOXML) \
    IS("application/x-rar-compressed", RAR) IS("application/x-rar", RAR) \
    IS("application/x-gzip", GZIP) IS("image/x-emz", GZIP) IS("image/x-wmz", GZIP) \
    IS("application/ms-tnef", TNEF) IS("application/x-pkcs7-mime", PKCS7) IS("image/jpg", JPEG) \
    IS("image/pjpeg", JPEG) IS("image/x-png", PNG) IS("image/apng", PNG) IS("image/x-icon", ICON) \
    IS("image/x-ms-bmp", BMP) IS("image/x-wmf", WMF) IS("image/x-emf", EMF) IS("text/rtf", RTF) \
    IS("application/font-woff", WOFF) IS("application/x-font-woff", WOFF) \
    IS("application/font-woff2", WOFF2) IS("application/x-font-ttf", TTF) IS("audio/x-wav", WAV) \
    IS("audio/mp3", MP3) IS("audio/mp4", MP4) IS("video/quicktime", MP4) IS("video/ogg", OGG)

#define EXTENSIONS(IS) \
    IS("png", PNG) IS("jpg", JPEG) IS("gif", GIF) IS("css", CSS) IS("js", JAVASCRIPT) \
    IS("htm", HTML) IS("html", HTML) IS("svg", SVG) IS("xml", XML) IS("txt", TEXT) IS("pdf", PDF) \
    IS("jpeg", JPEG) IS("jpe", JPEG) IS("jfif", JPEG) IS("webp", WEBP) IS("bmp", BMP) \
    IS("ico", ICON) IS("cur", ICON) IS("tif", TIFF) IS("tiff", TIFF) IS("avif", AVIF) \
    IS("heic", HEIC) IS("wmf", WMF) IS("emf", EMF) IS("csv", TEXT) IS("log", TEXT) \
    IS("json", TEXT) IS("url", SHORTCUT) IS("mjs", JAVASCRIPT) IS("jse", JAVASCRIPT) \
    IS("vbs", VBSCRIPT) IS("vbe", VBSCRIPT) IS("shtml", HTML) IS("shtm", HTML) IS("htc", HTML) \
    IS("wsf", HTML) IS("sct", HTML) IS("wsc", HTML) IS("hta", HTA) IS("xhtml", XHTML) \
    IS("xht", XHTML) IS("xsl", XML) IS("xslt", XML) IS("eml", MESSAGE) IS("mht", MHTML) \
    IS("mhtml", MHTML) IS("exe", PE) IS("dll", PE) IS("scr", PE) IS("cpl", PE) IS("lnk", LNK) \
    IS("msi", MSI) IS("jar", JAR) IS("chm", CHM) IS("zip", ZIP) IS("docx", OOXML) \
    IS("docm", OOXML) IS("dotx", OOXML) IS("dotm", OOXML) IS("xlsx", OOXML) IS("xlsm", OOXML) \
    IS("xlsb", OOXML) IS("xlam", OOXML) IS("pptx", OOXML) IS("pptm", OOXML) IS("ppsx", OOXML) \
    IS("thmx", OOXML) IS("odt", ZIP) IS("ods", ZIP) IS("odp", ZIP) IS("7z", SEVEN_ZIP) \
    IS("rar", RAR) IS("tar", TAR) IS("cab", CAB) IS("lzh", LHA) IS("iso", ISO) IS("vhd", VHD) \
    IS("vhdx", VHD) IS("gz", GZIP) IS("tgz", GZIP) IS("emz", GZIP) IS("wmz", GZIP) \
    IS("svgz", GZIP) IS("bz2", BZIP2) IS("xz", XZ) IS("lzma", LZMA) IS("zst", ZSTD) \
    IS("ace", ACE) IS("arj", ARJ) IS("cpio", CPIO) \
    IS("one", ONENOTE) IS("doc", DOC) IS("xls", XLS) IS("ppt", PPT) IS("pps", PPT) IS("msg", MSG) \
    IS("p7m", PKCS7) IS("rtf", RTF) IS("woff", WOFF) IS("woff2", WOFF2) IS("ttf", TTF) \
    IS("otf", OTF) IS("eot", EOT) IS("mp3", MP3) IS("wav", WAV) IS("ogg", OGG) IS("flac", FLAC) \
    IS("mp4", MP4) IS("m4a", MP4) IS("mov", MP4) IS("webm", WEBM) IS("mkv", WEBM) IS("avi", AVI) \
    IS("wmv", ASF) IS("swf", FLASH) IS("wasm", WASM)
// clang-format on

#define LABEL_FORMAT(text, format) FILE_##format,
LEXICON(aliases, ALIASES);
LEXICON(extensions, EXTENSIONS);
static const unsigned char alias_formats[] = {ALIASES(LABEL_FORMAT) FILE_UNKNOWN};
static const unsigned char extension_formats[] = {EXTENSIONS(LABEL_FORMAT) FILE_UNKNOWN};

struct content_type format_type(enum file_format format) {
    return (struct content_type){type_names[format], formats[format].class};
}

enum file_format format_family(enum file_format format) {
    return formats[format].family;
}

enum file_format format_of_type(span type) {
    if (!type.len)
        return FILE_UNKNOWN;
    if (span_eq(type, type_names[FILE_TEXT]))
        return FILE_TEXT;
    size_t format = lexicon_find(type, type_names, type_tags, FILE_FORMATS);
    if (format < FILE_FORMATS)
        return (enum file_format)format;
    return span_ends(type, SPAN("+xml")) ? FILE_XML : alias_formats[LEXICON_FIND(aliases, type)];
}

enum file_format format_of_extension(span extension) {
    return extension_formats[LEXICON_FIND(extensions, extension)];
}

span name_extension(span name) {
    if (!name.len)
        return SPAN("");
    name.len = size_min(name.len, span_find_byte(name, 0, '\0'));
    if (span_iends(name, SPAN("::$data")))
        name.len -= strlen("::$data");
    while (name.len && (name.ptr[name.len - 1] == '.' || ascii_is_space(name.ptr[name.len - 1])))
        name.len--;
    for (size_t at = name.len; at && name.ptr[at - 1] != '/' && name.ptr[at - 1] != '\\'; at--)
        if (name.ptr[at - 1] == '.')
            return span_from(name, at);
    return SPAN("");
}

struct content_type sniff_bytes(span bytes) {
    enum file_format format = bytes.len ? format_of_signature(bytes) : FILE_EMPTY;
    return format_type(format == FILE_UNKNOWN ? format_of_text(bytes) : format);
}

struct content_type sniff_declared(span type) {
    static const struct {
        span prefix;
        struct content_type type;
    } groups[] = {
        {SPAN_INIT("text/"), {SPAN_INIT("text/plain"), CLASS_TEXT}},
        {SPAN_INIT("image/"), {SPAN_INIT("image/*"), CLASS_IMAGE}},
        {SPAN_INIT("audio/"), {SPAN_INIT("audio/*"), CLASS_OPAQUE}},
        {SPAN_INIT("video/"), {SPAN_INIT("video/*"), CLASS_OPAQUE}},
        {SPAN_INIT("font/"), {SPAN_INIT("font/*"), CLASS_OPAQUE}},
    };
    enum file_format format = format_of_type(type);
    for (size_t i = 0; format == FILE_UNKNOWN && i < COUNT_OF(groups); i++)
        if (span_starts(type, groups[i].prefix))
            return groups[i].type;
    return format_type(format);
}

struct content_type sniff_name(span filename) {
    return format_type(format_of_extension(name_extension(filename)));
}
