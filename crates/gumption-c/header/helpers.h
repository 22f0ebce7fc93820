#ifndef GUMPTION_HELPERS_H
#define GUMPTION_HELPERS_H

/* Values in one expression. They point to what they are given, and copy nothing. */

static inline GumptionValue gumption_nil(void) {
    GumptionValue value;
    memset(&value, 0, sizeof value);
    return value;
}

static inline GumptionValue gumption_boolean(bool flag) {
    GumptionValue value = gumption_nil();
    value.type = GUMPTION_TYPE_BOOLEAN;
    value.as.boolean = flag;
    return value;
}

static inline GumptionValue gumption_number(double number) {
    GumptionValue value = gumption_nil();
    value.type = GUMPTION_TYPE_NUMBER;
    value.as.number = number;
    return value;
}

/* Null gives nil. */
static inline GumptionValue gumption_string(const char *text) {
    GumptionValue value = gumption_nil();
    if (text) {
        size_t length = strlen(text);
        value.type = GUMPTION_TYPE_STRING;
        value.length = length < UINT32_MAX ? (uint32_t)length : UINT32_MAX;
        value.as.string = text;
    }
    return value;
}

static inline GumptionValue gumption_vector(float x, float y, float z) {
    GumptionValue value = gumption_nil();
    value.type = GUMPTION_TYPE_VECTOR;
    value.as.vector.x = x;
    value.as.vector.y = y;
    value.as.vector.z = z;
    return value;
}

static inline GumptionValue gumption_agent(GumptionAgent agent) {
    GumptionValue value = gumption_nil();
    value.type = agent ? GUMPTION_TYPE_AGENT : GUMPTION_TYPE_NIL;
    value.as.agent = agent;
    return value;
}

static inline GumptionValue gumption_table(const GumptionEntry *entries, uint32_t count) {
    GumptionValue value = gumption_nil();
    value.type = GUMPTION_TYPE_TABLE;
    value.length = count;
    value.as.entries = entries;
    return value;
}

/* The field with this name; nil if there is none, or if `table` is no table. */
static inline GumptionValue gumption_field(GumptionValue table, const char *name) {
    GumptionValue wanted = gumption_string(name);
    for (uint32_t at = 0; name && table.type == GUMPTION_TYPE_TABLE && at < table.length; at++) {
        const GumptionValue *key = &table.as.entries[at].key;
        if (key->type == GUMPTION_TYPE_STRING && key->length == wanted.length && !memcmp(key->as.string, name, key->length)) {
            return table.as.entries[at].value;
        }
    }
    return gumption_nil();
}

#endif /* GUMPTION_HELPERS_H */
