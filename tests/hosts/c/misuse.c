/* Mistaken calls get an error and change nothing. */

#include <math.h>
#include <pthread.h>

#include "support.h"

#define NULL_AS(call, name) FAILS(call, GUMPTION_ERROR_INVALID_VALUE, "`" name "` is null")
#define BAD_HANDLE(call, what) FAILS(call, GUMPTION_ERROR_BAD_HANDLE, what)

static GumptionKey health_key(Rig rig) {
    GumptionKey key = 0;
    OK(gumption_find_key(rig.world, rig.brain, "health", GUMPTION_KEY_DOUBLE, &key));
    return key;
}

static void null_pointers(Rig rig) {
    GumptionWorld world = rig.world;
    GumptionKey key = health_key(rig);
    uint64_t before = hash_of(world), handle;
    GumptionValue value = gumption_number(1);
    GumptionCommandList commands;
    size_t count;
    double number = 0;
    NULL_AS(gumption_create_world(NULL, &handle), "options");
    NULL_AS(gumption_create_world(&(GumptionOptions){.size = sizeof(GumptionOptions)}, NULL), "world");
    NULL_AS(gumption_set_limit(world, NULL, 1), "name");
    NULL_AS(gumption_info(world, NULL), "info");
    NULL_AS(gumption_put_file(world, "a.lua", NULL, 1), "bytes");
    NULL_AS(gumption_load_script(world, NULL), "path");
    NULL_AS(gumption_load_scene(world, NULL, true), "path");
    NULL_AS(gumption_find_brain(world, "probe", NULL), "brain");
    NULL_AS(gumption_call(world, "probe.lua", "add", NULL, 2, NULL), "arguments");
    NULL_AS(gumption_spawn(world, rig.brain, NULL, NULL), "agent");
    NULL_AS(gumption_agents(world, 0, NULL, &count), "agents");
    NULL_AS(gumption_brain_of(world, rig.agent, NULL), "brain");
    NULL_AS(gumption_get(world, rig.agent, "health", NULL), "value");
    NULL_AS(gumption_set(world, rig.agent, NULL, &value), "key");
    NULL_AS(gumption_set(world, rig.agent, "bag", AT(gumption_table(NULL, 1))), "value");
    NULL_AS(gumption_set(world, rig.agent, "title", &(GumptionValue){.type = GUMPTION_TYPE_STRING, .length = 1}), "value");
    NULL_AS(gumption_set_shared(world, NULL, &value), "key");
    NULL_AS(gumption_get_config(world, rig.brain, NULL, &value), "key");
    NULL_AS(gumption_find_key(world, rig.brain, "health", GUMPTION_KEY_DOUBLE, NULL), "key");
    NULL_AS(gumption_read(world, NULL, key, &number, 1, 8), "agents");
    NULL_AS(gumption_write(world, &rig.agent, key, NULL, 1, 8), "values");
    NULL_AS(gumption_read_column(world, rig.brain, key, NULL, 1, 8), "values");
    NULL_AS(gumption_write_column(world, rig.brain, key, NULL, 1, 8), "values");
    NULL_AS(gumption_drain_commands(world, &commands, NULL), "count");
    NULL_AS(gumption_finish(world, NULL, 1, true, NULL), "tickets");
    NULL_AS(gumption_send(world, rig.agent, NULL, NULL, 0), "name");
    NULL_AS(gumption_broadcast(world, NULL, NULL), "name");
    NULL_AS(gumption_ask(world, rig.agent, NULL, NULL, NULL, NULL), "name");
    NULL_AS(gumption_register(world, "game", NULL, NULL), "function");
    NULL_AS(gumption_set_workers(world, 2, NULL, NULL), "run");
    NULL_AS(gumption_noise(world, NULL, 1, "bang"), "position");
    NULL_AS(gumption_grid(world, NULL), "grid");
    NULL_AS(gumption_hash(world, NULL), "hash");
    NULL_AS(gumption_create_snapshot(world, NULL), "snapshot");
    NULL_AS(gumption_save(world, NULL, &count), "bytes");
    NULL_AS(gumption_load(world, NULL, 1, GUMPTION_TICKETS_KEEP, NULL), "bytes");
    NULL_AS(gumption_drain_logs(world, NULL, &count), "logs");
    NULL_AS(gumption_why(world, rig.agent, "work", NULL), "why");
    NULL_AS(gumption_start_inspector(world, NULL, NULL), "url");
    OK(gumption_write(world, NULL, key, NULL, 0, 8));
    EXPECT(hash_of(world) == before);
}

static void stale_and_mistaken_handles(Rig rig) {
    Rig other = make_rig();
    GumptionKey key = health_key(rig);
    GumptionSnapshot snapshot;
    GumptionAgent agent;
    double number;
    OK(gumption_create_snapshot(rig.world, &snapshot));
    BAD_HANDLE(gumption_spawn(other.world, rig.brain, NULL, &agent), "brain of this world");
    BAD_HANDLE(gumption_spawn(rig.world, key, NULL, &agent), "brain of this world");
    BAD_HANDLE(gumption_read(other.world, &other.agent, key, &number, 1, 8), "key of this world");
    BAD_HANDLE(gumption_restore(other.world, snapshot, GUMPTION_TICKETS_KEEP), "snapshot");
    OK(gumption_destroy_snapshot(rig.world, snapshot));
    BAD_HANDLE(gumption_restore(rig.world, snapshot, GUMPTION_TICKETS_KEEP), "snapshot");
    BAD_HANDLE(gumption_destroy_snapshot(rig.world, snapshot), "snapshot");

    OK(gumption_destroy_world(other.world));
    Rig later = make_rig();
    const GumptionWorld not_worlds[] = {other.world, 0, rig.brain, rig.agent, UINT64_MAX};
    for (int at = 0; at < 5; at++) {
        BAD_HANDLE(gumption_tick(not_worlds[at], 1), "living world");
        BAD_HANDLE(gumption_destroy_world(not_worlds[at]), "living world");
    }
    OK(gumption_destroy_world(later.world));
}

static void agents_that_are_gone(Rig rig) {
    GumptionAgent pair[2] = {0, rig.agent};
    OK(gumption_remove(rig.world, rig.agent));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_spawn(rig.world, rig.brain, NULL, &pair[0]));
    const GumptionAgent not_agents[] = {rig.agent, 0, rig.world, UINT64_MAX};
    for (int at = 0; at < 4; at++) {
        GumptionValue value;
        GumptionBrain brain = 1;
        FAILS(gumption_get(rig.world, not_agents[at], "health", &value), GUMPTION_ERROR_NO_SUCH_AGENT, "");
        FAILS(gumption_remove(rig.world, not_agents[at]), GUMPTION_ERROR_NO_SUCH_AGENT, "");
        OK(gumption_brain_of(rig.world, not_agents[at], &brain));
        EXPECT(brain == 0);
    }
    double numbers[] = {1, 2};
    FAILS(gumption_write(rig.world, pair, health_key(rig), numbers, 2, 8), GUMPTION_ERROR_NO_SUCH_AGENT, "gone");
    FAILS(gumption_read(rig.world, pair, health_key(rig), numbers, 2, 8), GUMPTION_ERROR_NO_SUCH_AGENT, "gone");
    EXPECT(numbers[0] == 1 && number_of(rig, pair[0], "health") == 100);
}

static void bad_text(Rig rig) {
    GumptionBrain brain;
    GumptionEntry entry = {gumption_string("caf\xE9"), gumption_number(1)};
    FAILS(gumption_find_brain(rig.world, "caf\xE9", &brain), GUMPTION_ERROR_INVALID_VALUE, "`name` is not UTF-8 at byte 3");
    FAILS(gumption_set(rig.world, rig.agent, "title", &entry.key), GUMPTION_ERROR_INVALID_VALUE, "not UTF-8");
    FAILS(gumption_set(rig.world, rig.agent, "bag", AT(gumption_table(&entry, 1))), GUMPTION_ERROR_INVALID_VALUE, "not UTF-8");
    put_text(rig.world, "latin.lua", "\n-- caf\xE9");
    FAILS(gumption_load_script(rig.world, "latin.lua"), GUMPTION_ERROR_FILE, "latin.lua:2");
    FAILS(gumption_load_script(rig.world, "absent.lua"), GUMPTION_ERROR_FILE, "absent.lua");
    FAILS(gumption_find_brain(rig.world, "prob", &brain), GUMPTION_ERROR_UNKNOWN_NAME, "did you mean `probe`");
    FAILS(gumption_set_limit(rig.world, "agent", 1), GUMPTION_ERROR_UNKNOWN_NAME, "`agents`");
    put_text(rig.world, "twin.lua", "return ai.brain { name = 'probe' }");
    OK(gumption_load_script(rig.world, "twin.lua"));
    FAILS(gumption_find_brain(rig.world, "probe", &brain), GUMPTION_ERROR_SCRIPT, "twin.lua:1");
}

static void bad_values(Rig rig) {
    GumptionEntry cycle = {gumption_nil(), gumption_table(&cycle, 1)};
    GumptionEntry odd_key = {gumption_number(NAN), gumption_number(1)};
    GumptionKey key = health_key(rig);
    double numbers[2] = {0};
    FAILS(gumption_set(rig.world, rig.agent, "bag", &cycle.value), GUMPTION_ERROR_LIMIT, "holds itself");
    FAILS(gumption_set(rig.world, rig.agent, "bag", AT(gumption_table(&cycle, UINT32_MAX))), GUMPTION_ERROR_LIMIT, "data_size");
    FAILS(gumption_set(rig.world, rig.agent, "bag", AT(gumption_table(&odd_key, 1))), GUMPTION_ERROR_INVALID_VALUE, "key");
    FAILS(gumption_set(rig.world, rig.agent, "health", &(GumptionValue){.type = 99}), GUMPTION_ERROR_INVALID_VALUE, "type 99");
    FAILS(gumption_set(rig.world, rig.agent, "health", AT(gumption_string("a"))), GUMPTION_ERROR_INVALID_VALUE, "number");
    FAILS(gumption_tick(rig.world, NAN), GUMPTION_ERROR_INVALID_VALUE, "finite");
    FAILS(gumption_set_limit(rig.world, "agents", UINT64_MAX), GUMPTION_ERROR_INVALID_VALUE, "too large");
    FAILS(gumption_read(rig.world, &rig.agent, key, numbers, 1, sizeof(float)), GUMPTION_ERROR_INVALID_VALUE, "stride");
    FAILS(gumption_read(rig.world, &rig.agent, key, numbers, SIZE_MAX, 8), GUMPTION_ERROR_INVALID_VALUE, "cannot have");
    FAILS(gumption_read_column(rig.world, rig.brain, key, numbers, 2, 8), GUMPTION_ERROR_INVALID_VALUE, "room for 2");
    FAILS(gumption_write_column(rig.world, rig.brain, key, numbers, 2, 8), GUMPTION_ERROR_INVALID_VALUE, "2 values");
    FAILS(gumption_find_key(rig.world, rig.brain, "health", GUMPTION_KEY_VECTOR, &key), GUMPTION_ERROR_INVALID_VALUE, "number");
    FAILS(gumption_find_key(rig.world, rig.brain, "health", 0, &key), GUMPTION_ERROR_INVALID_VALUE, "key_type");
    FAILS(gumption_load(rig.world, "junk", 4, 7, NULL), GUMPTION_ERROR_INVALID_VALUE, "tickets");
    FAILS(gumption_call(rig.world, "probe.lua", "add", NULL, 0, NULL), GUMPTION_ERROR_SCRIPT, "probe.lua:");
}

static void structs_of_other_releases(Rig rig) {
    struct {
        GumptionOptions known;
        uint64_t newer;
    } options = {{.size = sizeof options}, 0};
    OK(gumption_create_world(&options.known, &rig.world));
    OK(gumption_destroy_world(rig.world));
    // cppcheck-suppress unreadVariable ; the library reads it through `size`
    options.newer = 1;
    FAILS(gumption_create_world(&options.known, &rig.world), GUMPTION_ERROR_UNSUPPORTED, "field");
    options.known.size = 0;
    FAILS(gumption_create_world(&options.known, &rig.world), GUMPTION_ERROR_INVALID_VALUE, "sizeof");
    options.known = (GumptionOptions){.size = sizeof options.known, .folder = "no such folder"};
    FAILS(gumption_create_world(&options.known, &rig.world), GUMPTION_ERROR_FILE, "no such folder");
}

static void *tick_elsewhere(void *given) {
    FAILS(gumption_tick(((Rig *)given)->world, 1), GUMPTION_ERROR_BUSY, "another call");
    FAILS(gumption_return(NULL, NULL), GUMPTION_ERROR_INVALID_VALUE, "no host function");
    return NULL;
}

static void answer_wrongly(void *user, const GumptionHostCall *call) {
    (void)user;
    FAILS(gumption_return(call, AT(gumption_string("\xFF"))), GUMPTION_ERROR_INVALID_VALUE, "not UTF-8");
}

static void call_back_in(void *given, const GumptionHostCall *call) {
    Rig *rig = given;
    GumptionValue value;
    FAILS(gumption_get(rig->world, call->agent, "health", &value), GUMPTION_ERROR_BUSY, "another call");
    FAILS(gumption_destroy_world(rig->world), GUMPTION_ERROR_BUSY, "another call");
    pthread_t thread;
    pthread_create(&thread, NULL, tick_elsewhere, rig);
    pthread_join(thread, NULL);
    EXPECT(strstr(gumption_last_error(), "another call") != NULL);

    OK(gumption_return(call, AT(gumption_number(5))));
    GumptionHostCall copy = *call;
    FAILS(gumption_return(&copy, NULL), GUMPTION_ERROR_INVALID_VALUE, "with that `call`");
    Rig inner = make_rig();
    OK(gumption_register(inner.world, "game", answer_wrongly, NULL));
    OK(gumption_ask(inner.world, inner.agent, "relay", NULL, NULL, NULL));
    EXPECT(logged(inner.world, GUMPTION_LOG_ERROR, "not UTF-8"));
    OK(gumption_destroy_world(inner.world));
}

static void calls_that_overlap(Rig rig) {
    GumptionValue answer;
    OK(gumption_register(rig.world, "game", call_back_in, &rig));
    OK(gumption_ask(rig.world, rig.agent, "relay", NULL, &answer, NULL));
    EXPECT(answer.as.number == 5);
    FAILS(gumption_raise(NULL, "too late"), GUMPTION_ERROR_INVALID_VALUE, "no host function");
}

const Test misuses[] = {
    null_pointers, stale_and_mistaken_handles, agents_that_are_gone, bad_text,
    bad_values,    structs_of_other_releases,  calls_that_overlap,   NULL,
};
