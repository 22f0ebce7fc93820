/* Tests of the C API. The argument is the folder that holds probe.lua. */

#include <stdio.h>

#include "support.h"

static const char *folder;
static int checks, failures;

void expect(bool holds, const char *what, const char *file, int line) {
    checks++;
    if (!holds) {
        failures++;
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    }
}

void expect_status(GumptionStatus given, GumptionStatus wanted, const char *words, const char *what, const char *file,
                   int line) {
    bool holds = given == wanted && strstr(gumption_last_error(), words);
    expect(holds, what, file, line);
    if (!holds) fprintf(stderr, "  status %u, last error: %s\n", (unsigned)given, gumption_last_error());
}

Rig make_rig(void) {
    Rig rig = {0};
    OK(gumption_create_world(&(GumptionOptions){.size = sizeof(GumptionOptions), .folder = folder}, &rig.world));
    OK(gumption_load_script(rig.world, "probe.lua"));
    OK(gumption_find_brain(rig.world, "probe", &rig.brain));
    OK(gumption_spawn(rig.world, rig.brain, NULL, &rig.agent));
    OK(gumption_tick(rig.world, 0.125));
    return rig;
}

void put_text(GumptionWorld world, const char *path, const char *text) {
    OK(gumption_put_file(world, path, text, strlen(text)));
}

double number_of(Rig rig, GumptionAgent agent, const char *key) {
    GumptionValue value = gumption_nil();
    OK(gumption_get(rig.world, agent, key, &value));
    return value.as.number;
}

uint64_t hash_of(GumptionWorld world) {
    uint64_t hash = 0;
    OK(gumption_hash(world, &hash));
    return hash;
}

bool is_text(GumptionValue value, const char *text) {
    return value.type == GUMPTION_TYPE_STRING && value.length == strlen(text) && !strcmp(value.as.string, text);
}

bool logged(GumptionWorld world, GumptionLogLevel level, const char *words) {
    GumptionLogList logs;
    size_t count = 0;
    OK(gumption_drain_logs(world, &logs, &count));
    for (size_t at = 0; at < count; at++) {
        if (logs[at]->level == level) return strstr(logs[at]->text, words) != NULL;
    }
    return false;
}

static void run(const Test *tests) {
    for (; *tests; tests++) {
        Rig rig = make_rig();
        (*tests)(rig);
        OK(gumption_destroy_world(rig.world));
    }
}

int main(int count, char **arguments) {
    folder = count > 1 ? arguments[1] : ".";
    EXPECT(gumption_version() == GUMPTION_VERSION);
    run(features);
    run(misuses);
    printf("C: %d checks, %d failed\n", checks, failures);
    return failures != 0;
}
