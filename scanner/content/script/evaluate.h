/* Works out the value of an expression from its literals, simple variables and the few functions
 * that only rearrange or decode text. Nothing is run: there are no loops, branches or user
 * functions, and whatever else the expression holds leaves a hole in the value. */
#ifndef MHTSCAN_CONTENT_SCRIPT_EVALUATE_H
#define MHTSCAN_CONTENT_SCRIPT_EVALUATE_H

#include "scanner/content/script/inspection.h"

enum { MAX_ARGUMENTS = 4 };

struct parser {
    struct inspection *inspection;
    struct script_lexer lexer;
    struct lexeme next;
    size_t end; /* of the last lexeme that was taken */
    size_t depth;
};

struct arguments {
    struct value values[MAX_ARGUMENTS];
    size_t count;
};

struct parser parser_at(struct inspection *inspection, size_t at, size_t depth);
void parser_advance(struct parser *parser);
/* Takes the symbol if it comes next. */
bool parser_take(struct parser *parser, unsigned char symbol);
/* Passes over code up to a "," or closing bracket of the present level. False, at no certain place,
 * if that is more than `most` lexemes away. */
bool parser_skip(struct parser *parser, size_t most);

struct value evaluate(struct parser *parser);
/* The first few, after an opening bracket; the parser ends behind the closing one if it can. */
void evaluate_arguments(struct parser *parser, struct arguments *arguments);
/* Numbers and texts with commas between them, up to `closer`. */
struct value evaluate_list(struct parser *parser, unsigned char closer);

/* Adds pieces of text to a value, with one copy of each. */
struct joiner {
    struct value value;
    struct buf text;
    size_t pieces;
};
void joiner_add(struct inspection *inspection, struct joiner *joiner, const struct value *piece);

/* builtin.c: the parser stands behind the opening bracket. False, with nothing taken, if the name
 * is not one that can be worked out. */
bool call_function(struct parser *parser, span name, struct value *result);
bool call_method(struct parser *parser, span name, struct value *value);
bool is_builtin_method(span name);

/* variable.c */
/* Comes before the others. False without memory. */
bool variables_start(struct inspection *inspection);
struct value variable_value(struct inspection *inspection, span name, size_t at, size_t depth);
/* Remembers the variable, if there is one, that the expression at `at` is assigned to. */
void variable_note(struct inspection *inspection, size_t at);
/* The variable that the expression at `at` is added to, or an empty span. */
span variable_extended_at(const struct inspection *inspection, size_t at);

/* packer.c: the parser stands at the word `function`. */
bool unpack(struct parser *parser, struct value *result);

#endif
