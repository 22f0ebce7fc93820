/* Each part of the C API, used as meant. */

#include <pthread.h>
#include <stdio.h>

#include "support.h"

static const GumptionCommand *only_command(GumptionWorld world) {
    static const GumptionCommand none = {.name = ""};
    GumptionCommandList commands;
    size_t count = 0;
    OK(gumption_drain_commands(world, &commands, &count));
    EXPECT(count == 1);
    return count ? commands[0] : &none;
}

static const GumptionCommand *start_digging(Rig rig) {
    OK(gumption_set(rig.world, rig.agent, "awake", AT(gumption_boolean(true))));
    OK(gumption_tick(rig.world, 0.125));
    return only_command(rig.world);
}

static void values_of_every_type_come_back(Rig rig) {
    GumptionEntry list[] = {{gumption_nil(), gumption_string("é")}, {gumption_nil(), gumption_vector(1, 2, 3)}};
    GumptionEntry fields[] = {
        {gumption_string("who"), gumption_agent(rig.agent)},
        {gumption_string("list"), gumption_table(list, 2)},
        {gumption_number(1), gumption_boolean(true)},
    };
    GumptionValue bag, all;
    OK(gumption_set(rig.world, rig.agent, "bag", AT(gumption_table(fields, 3))));
    OK(gumption_get(rig.world, rig.agent, "bag", &bag));
    EXPECT(bag.length == 3 && bag.as.entries[0].key.as.number == 1 && bag.as.entries[0].value.as.boolean);
    EXPECT(gumption_field(bag, "who").as.agent == rig.agent && gumption_field(bag, "wh").type == GUMPTION_TYPE_NIL);
    const GumptionEntry *items = gumption_field(bag, "list").as.entries;
    EXPECT(is_text(items[0].value, "é") && items[1].key.as.number == 2 && items[1].value.as.vector.z == 3);

    /* What a function has lent may be its next argument, and one variable may be both argument and result. */
    for (int pass = 0; pass < 2; pass++) OK(gumption_call(rig.world, "probe.lua", "same", &bag, 1, &bag));
    EXPECT(is_text(gumption_field(bag, "list").as.entries[0].value, "é"));
    OK(gumption_get(rig.world, rig.agent, NULL, &all));
    EXPECT(gumption_field(all, "bag").length == 3 && gumption_field(all, "health").as.number == 100);
}

static void config_and_shared_memory(Rig rig) {
    GumptionValue value;
    OK(gumption_set_config(rig.world, rig.brain, "reach", AT(gumption_number(9))));
    OK(gumption_get_config(rig.world, rig.brain, "reach", &value));
    EXPECT(value.as.number == 9 && gumption_field(start_digging(rig)->args, "depth").as.number == 9);
    OK(gumption_set_shared(rig.world, "alarm", AT(gumption_boolean(true))));
    OK(gumption_get_shared(rig.world, NULL, &value));
    EXPECT(gumption_field(value, "alarm").as.boolean);
    OK(gumption_append_shared(rig.world, "jobs", AT(gumption_number(4))));
    OK(gumption_get_shared(rig.world, "jobs", &value));
    EXPECT(value.length == 1 && value.as.entries[0].value.as.number == 4);
    for (int order = 1; order <= 2; order++) OK(gumption_append(rig.world, rig.agent, "bag", AT(gumption_number(order))));
    OK(gumption_get(rig.world, rig.agent, "bag", &value));
    EXPECT(value.length == 2 && value.as.entries[1].value.as.number == 2);
    OK(gumption_look(rig.world, rig.brain, &value));
    EXPECT(is_text(gumption_field(value, "icon"), "dog"));
}

static void bulk_reads_and_writes_follow_a_stride(Rig rig) {
    struct {
        bool awake;
        float health;
        GumptionVector home;
        GumptionAgent friend;
    } units[100] = {0};
    GumptionAgent agent;
    for (int at = 0; at < 100; at++) {
        if (at) OK(gumption_spawn(rig.world, rig.brain, NULL, &agent));
        units[at].health = units[at].home.y = (float)at;
        units[at].awake = at % 2;
        units[at].friend = rig.agent;
    }
    GumptionKey awake, health, exact, home, friend, again;
    OK(gumption_find_key(rig.world, rig.brain, "awake", GUMPTION_KEY_BOOL, &awake));
    OK(gumption_find_key(rig.world, rig.brain, "health", GUMPTION_KEY_FLOAT, &health));
    OK(gumption_find_key(rig.world, rig.brain, "health", GUMPTION_KEY_DOUBLE, &exact));
    OK(gumption_find_key(rig.world, rig.brain, "home", GUMPTION_KEY_VECTOR, &home));
    OK(gumption_find_key(rig.world, rig.brain, "friend", GUMPTION_KEY_AGENT, &friend));
    OK(gumption_find_key(rig.world, rig.brain, "home", GUMPTION_KEY_VECTOR, &again));
    EXPECT(again == home);

    const GumptionAgent *agents;
    size_t count;
    OK(gumption_agents(rig.world, rig.brain, &agents, &count));
    OK(gumption_write_column(rig.world, rig.brain, health, &units->health, count, sizeof *units));
    OK(gumption_write_column(rig.world, rig.brain, awake, &units->awake, count, sizeof *units));
    OK(gumption_write(rig.world, agents, home, &units->home, count, sizeof *units));
    OK(gumption_write(rig.world, agents, friend, &units->friend, count, sizeof *units));
    memset(units, 0, sizeof units);
    double healths[100];
    OK(gumption_read(rig.world, agents, exact, healths, count, sizeof *healths));
    OK(gumption_read(rig.world, agents, awake, &units->awake, count, sizeof *units));
    OK(gumption_read_column(rig.world, rig.brain, home, &units->home, count, sizeof *units));
    OK(gumption_read_column(rig.world, rig.brain, friend, &units->friend, count, sizeof *units));
    EXPECT(healths[77] == 77 && units[77].home.y == 77 && units[77].awake && !units[78].awake);
    EXPECT(units[99].friend == rig.agent && units[77].health == 0);
}

static void commands_and_tickets(Rig rig) {
    const GumptionCommand *dig = start_digging(rig);
    GumptionValue names;
    const char *why;
    double score;
    OK(gumption_active(rig.world, rig.agent, &names));
    EXPECT(names.length == 1 && is_text(names.as.entries[0].value, "work"));
    OK(gumption_plan(rig.world, rig.agent, &names));
    EXPECT(names.length == 1 && is_text(names.as.entries[0].value, "work"));
    OK(gumption_score(rig.world, rig.agent, "work", &score));
    OK(gumption_why(rig.world, rig.agent, "work", &why));
    EXPECT(score == 0.5 && strstr(why, "is running"));

    size_t accepted;
    OK(gumption_finish(rig.world, (GumptionTicket[]){dig->ticket, dig->ticket, 0}, 3, true, &accepted));
    OK(gumption_tick(rig.world, 0.125));
    EXPECT(accepted == 1 && dig->kind == GUMPTION_COMMAND_START && dig->agent == rig.agent && !strcmp(dig->name, "dig"));
    EXPECT(is_text(gumption_field(dig->args, "tools").as.entries[1].value, "pick"));

    GumptionTicket second = start_digging(rig)->ticket;
    OK(gumption_remove(rig.world, rig.agent));
    OK(gumption_tick(rig.world, 0.125));
    const GumptionCommand *cancel = only_command(rig.world);
    EXPECT(cancel->kind == GUMPTION_COMMAND_CANCEL && cancel->ticket == second);
}

static void messages_queries_and_logs(Rig rig) {
    OK(gumption_send(rig.world, rig.agent, "hit", AT(gumption_number(30)), 1));
    OK(gumption_broadcast(rig.world, "shout", AT(gumption_string("hey"))));
    OK(gumption_tick(rig.world, 0.5));
    const GumptionCommand *shout = only_command(rig.world);
    EXPECT(shout->kind == GUMPTION_COMMAND_EVENT && shout->ticket == 0 && is_text(shout->args, "hey"));
    EXPECT(number_of(rig, rig.agent, "health") == 100 && logged(rig.world, GUMPTION_LOG_INFO, "shouting"));
    OK(gumption_tick(rig.world, 0.5));
    EXPECT(number_of(rig, rig.agent, "health") == 70);

    GumptionValue answer;
    bool answered;
    OK(gumption_ask(rig.world, rig.agent, "echo", AT(gumption_number(4)), &answer, &answered));
    EXPECT(answered && answer.as.number == 4);
    OK(gumption_ask(rig.world, rig.agent, "unheard", NULL, &answer, &answered));
    EXPECT(!answered && answer.type == GUMPTION_TYPE_NIL);

    for (int pass = 0; pass < 2; pass++) OK(gumption_send(rig.world, rig.agent, "crash", NULL, 0));
    OK(gumption_tick(rig.world, 0.5));
    GumptionLogList logs;
    size_t count;
    OK(gumption_drain_logs(rig.world, &logs, &count));
    EXPECT(count == 1 && logs[0]->level == GUMPTION_LOG_ERROR && logs[0]->count == 2 && logs[0]->agent == rig.agent);
    EXPECT(!strcmp(logs[0]->file, "probe.lua") && logs[0]->line > 0 && strstr(logs[0]->text, "on purpose"));
}

static void greet(void *user, const GumptionHostCall *call) {
    char text[] = "hello";
    *(GumptionAgent *)user = call->agent;
    if (call->count == 1 && is_text(call->arguments[0], "greet")) {
        OK(gumption_return(call, AT(gumption_string(text))));
    } else {
        OK(gumption_raise(call, "the game refuses"));
    }
    // cppcheck-suppress unreadVariable ; the library must have made its copy by now
    text[0] = 'X';
}

static void host_functions(Rig rig) {
    GumptionAgent caller = 0;
    GumptionValue answer;
    OK(gumption_register(rig.world, "game", greet, &caller));
    OK(gumption_ask(rig.world, rig.agent, "relay", AT(gumption_string("greet")), &answer, NULL));
    EXPECT(is_text(answer, "hello") && caller == rig.agent);
    OK(gumption_ask(rig.world, rig.agent, "relay", NULL, NULL, NULL));
    EXPECT(logged(rig.world, GUMPTION_LOG_ERROR, "the game refuses"));
}

static void brains_and_pace(Rig rig) {
    GumptionBrain idler, brain;
    GumptionAgent other;
    GumptionEntry memory = {gumption_string("health"), gumption_number(5)};
    OK(gumption_find_brain(rig.world, "idler", &idler));
    OK(gumption_spawn(rig.world, rig.brain, AT(gumption_table(&memory, 1)), &other));
    OK(gumption_set_brain(rig.world, other, idler));
    OK(gumption_set_every(rig.world, rig.agent, 0.5));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_brain_of(rig.world, other, &brain));
    EXPECT(brain == idler && number_of(rig, other, "health") == 5);
    const GumptionInfo *info;
    OK(gumption_info(rig.world, &info));
    EXPECT(info->ticks == 2 && info->time == 0.25 && info->agents == 2);
}

static void limits_bound_scripts(Rig rig) {
    OK(gumption_ask(rig.world, rig.agent, "spin", NULL, NULL, NULL));
    EXPECT(!logged(rig.world, GUMPTION_LOG_ERROR, ""));
    OK(gumption_set_limit(rig.world, "steps_per_callback", 100));
    OK(gumption_ask(rig.world, rig.agent, "spin", NULL, NULL, NULL));
    EXPECT(logged(rig.world, GUMPTION_LOG_ERROR, "steps_per_callback"));
    OK(gumption_set_limit(rig.world, "steps_per_load", 100000));
    put_text(rig.world, "endless.lua", "while true do end");
    EXPECT(gumption_load_script(rig.world, "endless.lua") != GUMPTION_OK && strstr(gumption_last_error(), "100000"));
}

static void snapshots_and_saves(Rig rig) {
    start_digging(rig);
    uint64_t before = hash_of(rig.world);
    GumptionSnapshot snapshot;
    const uint8_t *bytes;
    size_t length;
    OK(gumption_create_snapshot(rig.world, &snapshot));
    OK(gumption_save(rig.world, &bytes, &length));
    OK(gumption_set(rig.world, rig.agent, "health", AT(gumption_number(1))));
    EXPECT(hash_of(rig.world) != before);
    OK(gumption_restore(rig.world, snapshot, GUMPTION_TICKETS_KEEP));
    EXPECT(hash_of(rig.world) == before);

    Rig other = make_rig();
    OK(gumption_load(other.world, bytes, length, GUMPTION_TICKETS_RESTART, NULL));
    EXPECT(hash_of(other.world) == before && !strcmp(only_command(other.world)->name, "dig"));
    FAILS(gumption_load(other.world, bytes, length - 1, GUMPTION_TICKETS_KEEP, NULL), GUMPTION_ERROR_FORMAT, "");
    GumptionAgent moved;
    OK(gumption_set(rig.world, rig.agent, "health", AT(gumption_number(42))));
    OK(gumption_save_agent(rig.world, rig.agent, &bytes, &length));
    OK(gumption_load_agent(other.world, bytes, length, &moved));
    EXPECT(number_of(other, moved, "health") == 42);
    OK(gumption_destroy_world(other.world));
}

static void a_recording_grows(Rig rig) {
    const uint8_t *bytes;
    size_t early = 0, late = 0;
    FAILS(gumption_recording(rig.world, &bytes, &early), GUMPTION_ERROR_INVALID_VALUE, "record");
    OK(gumption_start_recording(rig.world));
    OK(gumption_recording(rig.world, &bytes, &early));
    start_digging(rig);
    OK(gumption_recording(rig.world, &bytes, &late));
    EXPECT(early > 0 && late > early);
    OK(gumption_stop_recording(rig.world));
    FAILS(gumption_recording(rig.world, &bytes, &late), GUMPTION_ERROR_INVALID_VALUE, "record");
}

static long size_of(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return -1;
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    fclose(file);
    return size;
}

static void a_recording_grows_in_its_file(Rig rig) {
    const char *path = "gumption-test.rec";
    FAILS(gumption_record_to(rig.world, "no/such/folder.rec"), GUMPTION_ERROR_FILE, "folder.rec");
    OK(gumption_record_to(rig.world, path));
    long early = size_of(path);
    OK(gumption_tick(rig.world, 0.1));
    EXPECT(early > 0 && size_of(path) > early);
    OK(gumption_stop_recording(rig.world));
    remove(path);
}

static void a_reload_keeps_memory_handles_and_old_code_after_a_mistake(Rig rig) {
    const char *changes = "unset";
    GumptionKey health;
    OK(gumption_find_key(rig.world, rig.brain, "health", GUMPTION_KEY_DOUBLE, &health));
    OK(gumption_reload(rig.world, &changes));
    EXPECT(changes == NULL);
    put_text(rig.world, "probe.lua", "\nreturn ai.brain { name = 'probe', evry = 1 }");
    FAILS(gumption_reload(rig.world, &changes), GUMPTION_ERROR_SCRIPT, "probe.lua:2");
    OK(gumption_reload(rig.world, NULL));
    OK(gumption_ask(rig.world, rig.agent, "hit", AT(gumption_number(1)), NULL, NULL));

    put_text(rig.world, "probe.lua", "return ai.brain { name = 'probe', memory = { a = 7, health = 100 } }");
    OK(gumption_reload(rig.world, &changes));
    double kept;
    GumptionAgent newcomer;
    OK(gumption_read(rig.world, &rig.agent, health, &kept, 1, sizeof kept));
    OK(gumption_spawn(rig.world, rig.brain, NULL, &newcomer));
    EXPECT(changes != NULL && kept == 99 && number_of(rig, newcomer, "a") == 7);
}

static void a_file_that_failed_loads_once_it_is_mended(Rig rig) {
    GumptionBrain late;
    put_text(rig.world, "late.lua", "ai.brain { name = 'late' }\nerror('not yet')");
    FAILS(gumption_load_script(rig.world, "late.lua"), GUMPTION_ERROR_SCRIPT, "late.lua:2");
    put_text(rig.world, "late.lua", "print('mended') return ai.brain { name = 'late' }");
    OK(gumption_load_script(rig.world, "late.lua"));
    OK(gumption_find_brain(rig.world, "late", &late));
    EXPECT(logged(rig.world, GUMPTION_LOG_INFO, "mended"));
}

#define SCENE(step)                                                                                  \
    "return ai.scene { name = 'sums', memory = { sum = 0 },"                                         \
    "  on_start = function(world) world.memory.sum = 100 end,"                                       \
    "  on_update = function(world) world.memory.sum += " step " end,"                                \
    "  tools = { { name = 'add', use = function(world, cell) world.memory.sum += cell.y end } },"    \
    "  report = function(world) return world.memory.sum end }"

static void scenes(Rig rig) {
    GumptionValue report;
    FAILS(gumption_report(rig.world, &report), GUMPTION_ERROR_INVALID_VALUE, "no scene");
    put_text(rig.world, "scene.lua", SCENE("1"));
    OK(gumption_load_scene(rig.world, "scene.lua", true));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_use_tool(rig.world, "add", 0, 20));
    put_text(rig.world, "scene.lua", SCENE("3"));
    OK(gumption_reload(rig.world, NULL));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_report(rig.world, &report));
    EXPECT(report.as.number == 124);
    FAILS(gumption_load_scene(rig.world, "scene.lua", true), GUMPTION_ERROR_INVALID_VALUE, "already");
}

static int32_t see_through_walls(void *observer, const GumptionSightline *line) {
    return line->observer == *(GumptionAgent *)observer && line->from.x == 2;
}

static void bodies_walk_see_and_hear(Rig rig) {
    const GumptionGrid *grid;
    FAILS(gumption_set_cell(rig.world, 0, 0, 0), GUMPTION_ERROR_INVALID_VALUE, "grid");
    FAILS(gumption_set_grid(rig.world, 3, 2, 5, NULL), GUMPTION_ERROR_INVALID_VALUE, "4 or 8");
    FAILS(gumption_set_grid(rig.world, UINT32_MAX, UINT32_MAX, 4, (uint8_t[]){1}), GUMPTION_ERROR_INVALID_VALUE, "8192");
    OK(gumption_set_grid(rig.world, 3, 2, 4, (uint8_t[]){1, 1, 1, 9, 1, 1}));
    OK(gumption_set_cell(rig.world, 1, 0, 0));
    OK(gumption_grid(rig.world, &grid));
    EXPECT(grid->width == 3 && grid->moves == 4 && !memcmp(grid->cells, (uint8_t[]){1, 0, 1, 9, 1, 1}, 6));

    GumptionAgent walker, other;
    GumptionVector start = {0, 0, 0}, end = {2, 0, 0};
    GumptionEntry there = {gumption_string("position"), gumption_vector(2, 0, 0)};
    OK(gumption_find_brain(rig.world, "walker", &rig.brain));
    OK(gumption_spawn(rig.world, rig.brain, NULL, &walker));
    OK(gumption_spawn(rig.world, rig.brain, AT(gumption_table(&there, 1)), &other));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_broadcast_within(rig.world, &start, 1, "go", &there.value));
    OK(gumption_noise(rig.world, &start, 9, "bang"));
    OK(gumption_tick(rig.world, 0.125));

    const GumptionVector *path;
    const GumptionAgent *near;
    size_t count;
    GumptionValue memory;
    OK(gumption_path(rig.world, walker, &path, &count));
    EXPECT(count == 4 && path[0].y == 1 && path[3].x == 2);
    OK(gumption_nearby(rig.world, &end, 1, (const char *[]){"cat", "walker"}, 2, &near, &count));
    EXPECT(count == 1 && near[0] == other);
    OK(gumption_get(rig.world, other, NULL, &memory));
    EXPECT(is_text(gumption_field(memory, "heard"), "bang") && gumption_field(memory, "seen").type == GUMPTION_TYPE_NIL);

    OK(gumption_set_line_of_sight(rig.world, see_through_walls, &other));
    OK(gumption_set_game_movement(rig.world, true));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_get(rig.world, other, "seen", &memory));
    EXPECT(memory.as.agent == walker && !strcmp(only_command(rig.world)->name, "move_to"));
    OK(gumption_set_grid(rig.world, 0, 0, 8, NULL));
    OK(gumption_grid(rig.world, &grid));
    EXPECT(grid == NULL);
}

static void bodies_walk_on_a_mesh(Rig rig) {
    GumptionVector corners[] = {{-2, 1, -2}, {9, 1, -2}, {9, 1, 2}, {-2, 1, 2}}, place = {7, 2, 0};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    GumptionArea gate = {.name = "gate", .low = {3, 0, -2}, .high = {4, 2, 2}};
    GumptionLink link = {.from = {2, 1, 1}, .to = {5, 1, 1}};
    GumptionMesh mesh = {.size = sizeof mesh, .vertices = corners, .vertex_count = 4, .indices = indices, .index_count = 5,
                         .areas = &gate, .area_count = 1, .links = &link, .link_count = 1};
    FAILS(gumption_set_mesh(rig.world, &mesh), GUMPTION_ERROR_INVALID_VALUE, "index_count");
    mesh.index_count = 6;
    OK(gumption_set_mesh(rig.world, &mesh));
    FAILS(gumption_set_up(rig.world, GUMPTION_UP_Z), GUMPTION_ERROR_INVALID_VALUE, "other axis");
    OK(gumption_set_area(rig.world, "gate", 0));
    bool is_open;
    OK(gumption_locate(rig.world, &place, &place, &is_open));
    EXPECT(is_open && place.y == 1);

    GumptionAgent walker;
    const GumptionVector *path;
    size_t count;
    OK(gumption_find_brain(rig.world, "walker", &rig.brain));
    OK(gumption_spawn(rig.world, rig.brain, NULL, &walker));
    OK(gumption_set(rig.world, walker, "position", AT(gumption_vector(0, 1, 0))));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_send(rig.world, walker, "go", AT(gumption_vector(7, 1, 0)), 0));
    OK(gumption_tick(rig.world, 0.125));
    OK(gumption_path(rig.world, walker, &path, &count));
    EXPECT(count == 3 && path[1].x == 5 && path[2].x == 7);
}

typedef struct {
    GumptionJob job;
    const void *jobs;
    size_t first, count;
} Share;

static void *do_every_other(void *given) {
    Share *share = given;
    for (size_t index = share->first; index < share->count; index += 2) share->job(share->jobs, index);
    return NULL;
}

static void run_on_two_threads(void *runs, GumptionJob job, const void *jobs, size_t count) {
    Share even = {job, jobs, 0, count}, odd = {job, jobs, 1, count};
    pthread_t helper;
    pthread_create(&helper, NULL, do_every_other, &odd);
    do_every_other(&even);
    pthread_join(helper, NULL);
    ++*(int *)runs;
}

static void threads_change_no_result(Rig rig) {
    int runs = 0;
    uint64_t hashes[3];
    for (uint32_t way = 0; way < 3; way++) {
        GumptionBrain brain;
        GumptionAgent agent;
        OK(gumption_create_world(&(GumptionOptions){.size = sizeof(GumptionOptions), .threads = way}, &rig.world));
        if (way == 1) OK(gumption_set_workers(rig.world, 2, run_on_two_threads, &runs));
        put_text(rig.world, "a.lua", "return ai.brain { name = 'a', run = ai.planner { goals = { { name = 'g', run = ai.wait('random(1, 2)') } } } }");
        OK(gumption_load_script(rig.world, "a.lua"));
        OK(gumption_find_brain(rig.world, "a", &brain));
        for (int at = 0; at < 200; at++) gumption_spawn(rig.world, brain, NULL, &agent);
        OK(gumption_tick(rig.world, 0.125));
        hashes[way] = hash_of(rig.world);
        OK(gumption_destroy_world(rig.world));
    }
    EXPECT(runs > 0 && hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}

static void the_inspector_starts_and_stops(Rig rig) {
    const char *url = "";
    double speed = 0;
    GumptionInspectorOptions options = {.size = sizeof options, .token = "a-token-of-some-length"};
    OK(gumption_start_inspector(rig.world, &options, &url));
    EXPECT(strstr(url, "http://127.0.0.1:") && strstr(url, options.token));
    FAILS(gumption_start_inspector(rig.world, NULL, &url), GUMPTION_ERROR_INVALID_VALUE, "already");
    OK(gumption_update_inspector(rig.world, &speed));
    EXPECT(speed == 1);
    OK(gumption_stop_inspector(rig.world));
    options.port = 70000;
    FAILS(gumption_start_inspector(rig.world, &options, &url), GUMPTION_ERROR_INVALID_VALUE, "65535");
    OK(gumption_start_inspector(rig.world, NULL, &url));
}

const Test features[] = {
    values_of_every_type_come_back,
    config_and_shared_memory,
    bulk_reads_and_writes_follow_a_stride,
    commands_and_tickets,
    messages_queries_and_logs,
    host_functions,
    brains_and_pace,
    limits_bound_scripts,
    snapshots_and_saves,
    a_recording_grows,
    a_recording_grows_in_its_file,
    a_reload_keeps_memory_handles_and_old_code_after_a_mistake,
    a_file_that_failed_loads_once_it_is_mended,
    scenes,
    bodies_walk_see_and_hear,
    bodies_walk_on_a_mesh,
    threads_change_no_result,
    the_inspector_starts_and_stops,
    NULL,
};
