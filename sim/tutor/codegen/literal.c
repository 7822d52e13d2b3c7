#include "tutor/codegen/literal.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/text/utf8.h"
#include "tutor/lesson/field_types.h"

enum {
    LONGEST_IDENTIFIER = 40
};

/* Strings. */

static const Json *find_escape(const Language *language, const char *string) {
    JSON_EACH (escape, language->escapes) {
        if (starts_with(string, escape->key)) {
            return escape;
        }
    }
    return NULL;
}

/* U+2028 and U+2029 end a line in C# and JavaScript, and Go refuses a byte order mark. */
static bool needs_code_point(uint32_t character) {
    return is_control(character) || character == 0x2028 || character == 0x2029 ||
           character == 0xfeff;
}

/* Returns where the next character begins. */
static const char *add_character(const TemplateRenderer *renderer, Text *out, const char *string) {
    static const char SPECIAL[] = "\"\\\n\r\t";
    static const char LETTERS[] = "\"\\nrt";
    const Json *escape = find_escape(renderer->language, string);
    if (escape) {
        text_add(out, escape->text);
        return string + strlen(escape->key);
    }
    const char *special = strchr(SPECIAL, *string);
    const char *next = string;
    const uint32_t character = utf8_next(&next);
    if (special) {
        text_format(out, "\\%c", LETTERS[special - SPECIAL]);
    } else if (needs_code_point(character)) {
        const char *hex = arena_format(renderer->arena, "%04x", character);
        text_add(out, template_with(renderer, "code_point", "hex", hex));
    } else {
        text_add_bytes(out, string, (size_t)(next - string));
    }
    return next;
}

const char *literal_string(const TemplateRenderer *renderer, const char *string) {
    if (!string) {
        return NULL;
    }
    Text text = {0};
    const char *part = string;
    text_add(&text, "\"");
    for (const char *next = string; *next; next = add_character(renderer, &text, next)) {
        if ((size_t)(next - part) >= renderer->language->longest_string_bytes) {
            text_add(&text, "\", \"");
            part = next;
        }
    }
    text_add(&text, "\"");
    const char *parts = text_keep(renderer->arena, &text);
    return part == string ? parts : template_with(renderer, "long_string", "parts", parts);
}

/* Numbers. */

static const char *integer_text(const TemplateRenderer *renderer, int64_t integer, bool in_table) {
    const TemplateSlot slots[] = {
        {"digits", .text = arena_format(renderer->arena, "%" PRId64, integer)},
        slot_flag(renderer, "over_32_bits", integer < INT32_MIN || integer > INT32_MAX),
        slot_flag(renderer, "in_table", in_table),
        {0},
    };
    return template_text(renderer, "integer", slots);
}

const char *literal_integer(const TemplateRenderer *renderer, int64_t integer) {
    return integer_text(renderer, integer, false);
}

const char *literal_number(const TemplateRenderer *renderer, double number) {
    return json_line(renderer->arena, &(Json){JSON_NUMBER, .number = number});
}

const char *literal_ms(const TemplateRenderer *renderer, Micros time_us) {
    return literal_integer(renderer, (time_us + MILLISECOND - 1) / MILLISECOND);
}

const char *literal_seconds(const TemplateRenderer *renderer, Micros time_us) {
    return literal_number(renderer, (double)time_us / SECOND);
}

/* Tables. */

static const char *value_text(const TemplateRenderer *renderer, const Value *value);
static TableLiteral table_text(const TemplateRenderer *renderer, Table table,
                               const char *increment);

static const char *list_text(const TemplateRenderer *renderer, ValueList list) {
    Text items = {0};
    ARRAY_EACH (const Value, item, &list) {
        text_format(&items, "%s%s", items.count ? ", " : "", value_text(renderer, item));
    }
    return template_with(renderer, "list", "items", text_keep(renderer->arena, &items));
}

static const char *value_text(const TemplateRenderer *renderer, const Value *value) {
    switch (value->kind) {
    case VALUE_VOID:
    case VALUE_BYTES: /* only a real client sends these */
        break;
    case VALUE_BOOL:
        return template_text(renderer, value->boolean ? "true" : "false", NULL);
    case VALUE_INTEGER:
        return integer_text(renderer, value->integer, true);
    case VALUE_DOUBLE:
        return template_with(renderer, "real", "digits", literal_number(renderer, value->real));
    case VALUE_STRING:
        return literal_string(renderer, value->string);
    case VALUE_LIST:
        return list_text(renderer, value->list);
    case VALUE_TABLE:
        return table_text(renderer, value->table, NULL).whole;
    }
    return template_text(renderer, "null", NULL);
}

static void add_entry(const TemplateRenderer *renderer, Text *entries, const char *key,
                      const char *value, TemplateSlot single) {
    const TemplateSlot slots[] = {
        {"key", .text = literal_string(renderer, key)},
        {"value", .text = value},
        slot_flag(renderer, "reserved", language_reserves(renderer->language, key)),
        single,
        {0},
    };
    if (entries->count) {
        text_format(entries, "%s ", template_text(renderer, "separator", NULL));
    }
    text_add(entries, template_text(renderer, "entry", slots));
}

static TableLiteral table_text(const TemplateRenderer *renderer, Table table,
                               const char *increment) {
    if (increment) {
        table = table_with(renderer->arena, table, increment, NULL);
    }
    /* A language may have a shorter form for a table of one entry that is not null. */
    const TemplateSlot single = slot_flag(
        renderer, "single",
        increment ? table.count == 0 : table.count == 1 && table.items->value.kind != VALUE_VOID);
    Text text = {0};
    ARRAY_EACH (const TableEntry, entry, &table) {
        add_entry(renderer, &text, entry->key, value_text(renderer, &entry->value), single);
    }
    if (increment) {
        const char *name = literal_string(renderer, increment);
        add_entry(renderer, &text, increment, template_with(renderer, "increment", "name", name),
                  single);
    }
    const char *entries = text_keep(renderer->arena, &text);
    const TemplateSlot slots[] = {{"entries", .text = entries}, single, {0}};
    return (TableLiteral){template_text(renderer, "table", slots), entries};
}

TableLiteral literal_table(const TemplateRenderer *renderer, Table table, const char *increment) {
    return table.count || increment ? table_text(renderer, table, increment) : (TableLiteral){0};
}

/* Identifiers use only a to z, digits and underscores, because the languages have different rules
 * for other letters and for case. */

static bool is_ascii_alnum(char character) {
    return (unsigned char)character < 0x80 && isalnum((unsigned char)character);
}

/* "sendEmail" and "Send e-mail!" give "send_email" and "send_e_mail". */
static const char *snake_case(Arena *arena, const char *name) {
    Text text = {0};
    for (const char *next = name; *next && text.count < LONGEST_IDENTIFIER; next++) {
        if (!is_ascii_alnum(*next)) {
            continue;
        }
        if (text.count && (!is_ascii_alnum(next[-1]) ||
                           (islower((unsigned char)next[-1]) && isupper((unsigned char)*next)))) {
            text_add(&text, "_");
        }
        text_format(&text, "%c", tolower((unsigned char)*next));
    }
    return text_keep(arena, &text);
}

const char *identifier_for(const TemplateRenderer *renderer, Identifiers *identifiers,
                           const char *effect) {
    NameIndex *functions = &identifiers->functions;
    if (name_index_add(&identifiers->effects,
                       (NameEntry){NAME_KIND_EFFECT, effect, functions->list.count, 1})) {
        const char *base = snake_case(renderer->arena, effect);
        base = *base ? base : "effect";
        if (isdigit((unsigned char)*base) || language_reserves(renderer->language, base)) {
            base = arena_format(renderer->arena, "do_%s", base);
        }
        const char *name = base;
        while (language_reserves(renderer->language, name) ||
               !name_index_add(functions, (NameEntry){.name = name})) {
            name = arena_format(renderer->arena, "%s_%u", base, ++identifiers->numbered + 1);
        }
    }
    const uint32_t position =
        name_index_find(&identifiers->effects, NAME_KIND_EFFECT, effect)->first;
    return functions->list.items[position].name;
}

bool identifier_is_clear(const char *identifier, const char *effect) {
    while (*effect && (*identifier == *effect || (*identifier == '_' && strchr(" -", *effect)))) {
        identifier++;
        effect++;
    }
    return !*effect && !*identifier;
}

void identifiers_free(Identifiers *identifiers) {
    name_index_free(&identifiers->effects);
    name_index_free(&identifiers->functions);
}
