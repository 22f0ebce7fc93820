/* Gumption's C API. Generated from crates/gumption-c by its tests: do not edit. The guide is docs/c.md.
 *
 * Status   A function that can fail gives GUMPTION_OK or a code, with a text from gumption_last_error. A call that fails
 *          writes no results.
 * Handles  are numbers, and never 0. A stale or mistaken one gets an error.
 * Text     is UTF-8.
 * Pointers that you pass are null, or valid for their type and count until the call returns; the library copies what it
 *          keeps. Null gets an error unless a comment allows it, the count is 0, or it stands for a nil GumptionValue.
 * Lending  What a function lends is valid until you call that same function on that world again, or destroy the world.
 * Growth   Later releases may add fields at the end of structs that begin with `size` or that are lent by pointer.
 * Threads  Any thread may use a world, one call at a time; a call that overlaps another gets GUMPTION_ERROR_BUSY.
 */

#ifndef GUMPTION_H
#define GUMPTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The release that this header belongs to: major * 1000000 + minor * 1000 + patch.
#define GUMPTION_VERSION 2000

// GUMPTION_OK, or what went wrong. Later releases may add codes.
typedef uint32_t GumptionStatus;

// How to make a world. Zero it, set `size`, and then set what you need.
typedef struct GumptionOptions {
    // `sizeof(GumptionOptions)`
    uint32_t size;
    // Threads for a tick, the caller's included, up to 256. The results are the same with any number. 0 means 1.
    uint32_t threads;
    // Sets every agent's random stream.
    uint64_t seed;
    // The project's folder. Scripts can read nothing outside it. With null there are only files from gumption_put_file.
    const char *folder;
} GumptionOptions;

// A project's scripts, its agents and all their running state.
typedef uint64_t GumptionWorld;

// A world in numbers.
typedef struct GumptionInfo {
    // Seconds of game time so far.
    double time;
    // Ticks so far.
    uint64_t ticks;
    // How many agents exist.
    uint64_t agents;
} GumptionInfo;

// A brain of one world. It stands for the name, so it lasts through reloads and loads.
typedef uint64_t GumptionBrain;

// Which field of a GumptionValue holds. Take a type that you do not know for nil.
typedef uint32_t GumptionType;

// A position or direction. On a grid, `x` is the column and `y` the row.
typedef struct GumptionVector {
    float x;
    float y;
    float z;
} GumptionVector;

// An agent of one world, or 0 for none. It is the same in every run with the same inputs, and after a load.
typedef uint64_t GumptionAgent;

// What a GumptionValue holds.
typedef union GumptionPayload {
    // 0 is false.
    uint8_t boolean;
    double number;
    // UTF-8. In a result, a zero byte follows it.
    const char *string;
    struct GumptionVector vector;
    GumptionAgent agent;
    // In a result: the list part first, under the keys 1, 2, 3..., and then the other keys in a fixed order.
    const struct GumptionEntry *entries;
} GumptionPayload;

// Anything that memory, a message or a command can hold.
typedef struct GumptionValue {
    GumptionType type;
    // The bytes of a string, or the entries of a table.
    uint32_t length;
    union GumptionPayload as;
} GumptionValue;

// One entry of a table. A key is a boolean, number, string or agent; in an argument, nil means the next of 1, 2, 3...
typedef struct GumptionEntry {
    struct GumptionValue key;
    struct GumptionValue value;
} GumptionEntry;

// The C type in which a key's values are read and written.
typedef uint32_t GumptionKeyType;

// A memory key with the C type of its values. It works for each brain of the world that has such a key.
typedef uint64_t GumptionKey;

// Names one start command until it is finished or cancelled. Never 0, and below 2^53.
typedef uint64_t GumptionTicket;

// What a command asks of the game. Pass over kinds that you do not know.
typedef uint32_t GumptionCommandKind;

// A request from an agent to the game.
typedef struct GumptionCommand {
    // Who asks.
    GumptionAgent agent;
    // 0 for an event.
    GumptionTicket ticket;
    // The name given to `ai.act` or `self:emit`.
    const char *name;
    // A table for a start, nil for a cancel, and whatever was emitted for an event.
    struct GumptionValue args;
    GumptionCommandKind kind;
} GumptionCommand;

// An array of pointers, so that the struct can grow.
typedef const struct GumptionCommand *const *GumptionCommandList;

// One call of a host function. It is lent until that function returns.
typedef struct GumptionHostCall {
    // The agent whose script calls, or 0 for a scene.
    GumptionAgent agent;
    // What the script passed, `count` of them.
    const struct GumptionValue *arguments;
    size_t count;
} GumptionHostCall;

// A function of the game. It gives nil unless it calls gumption_return or gumption_raise.
typedef void (*GumptionHostFunction)(void *user, const struct GumptionHostCall *call);

// A line along which something would be seen or heard. It is lent until the GumptionSightFunction returns.
typedef struct GumptionSightline {
    // Who looks or listens, or 0 for a scene.
    GumptionAgent observer;
    // The body at its end, or 0.
    GumptionAgent target;
    // Its ends, as positions.
    struct GumptionVector from;
    struct GumptionVector to;
} GumptionSightline;

// Gives 0 if something is in the way, and otherwise 1.
typedef int32_t (*GumptionSightFunction)(void *user, const struct GumptionSightline *line);

// One of the jobs that a GumptionRunJobs is handed.
typedef void (*GumptionJob)(const void *jobs, size_t index);

// Calls `job(jobs, index)` once for each index below `count`, on any threads, and returns when all have ended.
typedef void (*GumptionRunJobs)(void *user, GumptionJob job, const void *jobs, size_t count);

// The map that bodies walk on. A cell's centre is at its whole coordinates.
typedef struct GumptionGrid {
    // Row by row: 0 for a wall, or else what entering the cell costs a path.
    const uint8_t *cells;
    // In cells, each from 1 to 8192.
    uint32_t width;
    uint32_t height;
    // 4 or 8.
    uint32_t moves;
} GumptionGrid;

// A copy of a world's running state.
typedef uint64_t GumptionSnapshot;

// What a load or a restore does about the actions that the game is carrying out.
typedef uint32_t GumptionTickets;

// The axis that points away from the ground.
typedef uint32_t GumptionUp;

// A part of a mesh that has a cost, and that can be closed.
typedef struct GumptionArea {
    const char *name;
    // Opposite corners of the box that holds it. If they are equal, it is the faces that `face_areas` gives it.
    struct GumptionVector low;
    struct GumptionVector high;
    // What a path pays for each unit of length in it; 0 stands for 1.
    uint8_t cost;
    // Not 0 if it begins as a wall.
    uint8_t is_closed;
    // Not 0 if sight and sound pass through it while it is closed.
    uint8_t is_see_through;
} GumptionArea;

// A way between two points that is not walked, such as a jump or a ladder.
typedef struct GumptionLink {
    // Only bodies that have it among their `links` take it. With null, all do.
    const char *name;
    struct GumptionVector from;
    struct GumptionVector to;
    // What a path pays for each unit of its length; 0 stands for 1.
    uint8_t cost;
    // Not 0 if it cannot be taken from its end.
    uint8_t is_one_way;
} GumptionLink;

// A level to bake, or polygons that the engine has baked. A number that is left at 0 has its default.
typedef struct GumptionMesh {
    // Set it to `sizeof(GumptionMesh)`.
    uint32_t size;
    GumptionUp up;
    const struct GumptionVector *vertices;
    size_t vertex_count;
    // The vertices of one face after another, from 0. Either winding will do.
    const uint32_t *indices;
    size_t index_count;
    // How many indices each face has, or null if all are triangles.
    const uint32_t *face_sizes;
    // Null, or for each face 0 or the number of its area, from 1.
    const uint8_t *face_areas;
    // How many of each of those two there are.
    size_t face_count;
    const struct GumptionArea *areas;
    size_t area_count;
    const struct GumptionLink *links;
    size_t link_count;
    // Not 0 if the faces are convex polygons that the engine has baked.
    uint32_t is_baked;
    // Of the bodies that it is for: by default 0.5 and 2.
    float radius;
    float height;
    // The highest step, by default 0.4, and the steepest slope in radians, by default a quarter of pi.
    float climb;
    float slope;
    // The width of the baker's cells, by default a third of `radius`.
    float cell;
} GumptionMesh;

// How serious a log entry is. Later releases may add levels.
typedef uint32_t GumptionLogLevel;

// A log line, or all the warnings or errors of one place.
typedef struct GumptionLog {
    // The first agent that it came from, or 0.
    GumptionAgent agent;
    // How many times it happened.
    uint64_t count;
    // Ready to print: a warning or an error has its place and an excerpt.
    const char *text;
    // The script's path, or "" if it has no place.
    const char *file;
    // From 1, or 0 if it has no place.
    uint32_t line;
    GumptionLogLevel level;
} GumptionLog;

// An array of pointers, so that the struct can grow.
typedef const struct GumptionLog *const *GumptionLogList;

// How to start the inspector. Zero it, set `size`, and then set what you need.
typedef struct GumptionInspectorOptions {
    // `sizeof(GumptionInspectorOptions)`
    uint32_t size;
    // 0 means 4867, or a free one if that is taken.
    uint32_t port;
    // The IP address to listen on. Null means loopback, which lets in only this computer. Traffic is not encrypted.
    const char *address;
    // The secret in the page's address: at least 16 letters, digits, `-` or `_`. Null means a new one for each run.
    const char *token;
} GumptionInspectorOptions;

// A number as `double`.
#define GUMPTION_KEY_DOUBLE 1

// A number as `float`.
#define GUMPTION_KEY_FLOAT 2

// A boolean as one byte, such as `bool`.
#define GUMPTION_KEY_BOOL 3

// A vector as GumptionVector.
#define GUMPTION_KEY_VECTOR 4

// An agent as GumptionAgent.
#define GUMPTION_KEY_AGENT 5

// Begin this action, and finish its ticket when it ends.
#define GUMPTION_COMMAND_START 1

// Stop the action with this ticket.
#define GUMPTION_COMMAND_CANCEL 2

// Something that the agent emitted.
#define GUMPTION_COMMAND_EVENT 3

// The open ones are cancelled, and the saved ones are started anew.
#define GUMPTION_TICKETS_RESTART 0

// No commands are given, for the game restores its own side, as in rollback.
#define GUMPTION_TICKETS_KEEP 1

// As in Unity, Godot and glTF.
#define GUMPTION_UP_Y 0

// As in a 2D game and Unreal. A world begins with this one.
#define GUMPTION_UP_Z 1

// A line from `self:log` or `print`.
#define GUMPTION_LOG_INFO 1

// The code runs, but probably not as meant.
#define GUMPTION_LOG_WARNING 2

// A script error, which failed one behaviour.
#define GUMPTION_LOG_ERROR 3

// The call succeeded.
#define GUMPTION_OK 0

// A pointer is null, text is not UTF-8, or a value has the wrong type or is out of range.
#define GUMPTION_ERROR_INVALID_VALUE 1

// The world or snapshot was destroyed, or the number is not a handle of that kind from that world.
#define GUMPTION_ERROR_BAD_HANDLE 2

// The agent is gone.
#define GUMPTION_ERROR_NO_SUCH_AGENT 3

// No key, brain, behaviour, limit or function has that name.
#define GUMPTION_ERROR_UNKNOWN_NAME 4

// A script has mistakes, or failed while it was loaded or called.
#define GUMPTION_ERROR_SCRIPT 5

// A file or folder could not be read.
#define GUMPTION_ERROR_FILE 6

// A limit was reached.
#define GUMPTION_ERROR_LIMIT 7

// A save is damaged, or comes from a newer release.
#define GUMPTION_ERROR_FORMAT 8

// Another call on this world is under way: this one came from a callback or from a second thread.
#define GUMPTION_ERROR_BUSY 9

// This build of the library cannot do that.
#define GUMPTION_ERROR_UNSUPPORTED 10

// A fault in the library. The world refuses every further call but gumption_destroy_world.
#define GUMPTION_ERROR_INTERNAL 11

// The inspector's server could not start: its port is taken, say, or its token is unfit.
#define GUMPTION_ERROR_INSPECTOR 12

// No value, or no agent. A zeroed value is nil.
#define GUMPTION_TYPE_NIL 0

// `as.boolean`
#define GUMPTION_TYPE_BOOLEAN 1

// `as.number`
#define GUMPTION_TYPE_NUMBER 2

// `as.string`, of `length` bytes
#define GUMPTION_TYPE_STRING 3

// `as.vector`
#define GUMPTION_TYPE_VECTOR 4

// `as.agent`
#define GUMPTION_TYPE_AGENT 5

// `as.entries`, `length` of them
#define GUMPTION_TYPE_TABLE 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The release of the library itself, counted like GUMPTION_VERSION.
uint32_t gumption_version(void);

// Why this thread's latest failed call failed. Never null, and valid until the next one fails.
const char *gumption_last_error(void);

// Makes an empty world.
GumptionStatus gumption_create_world(const struct GumptionOptions *options, GumptionWorld *world);

// Frees the world and all that it has lent. No behaviour is run.
GumptionStatus gumption_destroy_world(GumptionWorld world);

// Changes one of the bounds on scripts and searches, such as "steps_per_callback". Set those on loading and on Lua's
// memory before the first file is loaded.
GumptionStatus gumption_set_limit(GumptionWorld world, const char *name, uint64_t value);

// Advances the world by `dt` seconds. Script errors do not fail it: see gumption_drain_logs.
GumptionStatus gumption_tick(GumptionWorld world, double dt);

// Lends the world's clock and counts.
GumptionStatus gumption_info(GumptionWorld world, const struct GumptionInfo **info);

// Adds or replaces a file from memory, for games that pack their assets. It hides the folder's file of that path.
GumptionStatus gumption_put_file(GumptionWorld world, const char *path, const void *bytes, size_t length);

// Runs a file of the project, once, and makes known every brain that it defines or requires. Paths use `/`.
GumptionStatus gumption_load_script(GumptionWorld world, const char *path);

// The known brain of this name.
GumptionStatus gumption_find_brain(GumptionWorld world, const char *name, GumptionBrain *brain);

// If a script has changed, loads all anew, moves the agents to the new code, and lends a text that says what was kept.
// Otherwise `*changes` is null. It reads every script, so call it a few times a second at most. After a mistake the old
// code runs on, and the call fails once for that edit. `changes` may be null.
GumptionStatus gumption_reload(GumptionWorld world, const char **changes);

// Calls a function in the table that a file returns, and lends its first result. `result` may be null.
GumptionStatus gumption_call(GumptionWorld world,
                             const char *path,
                             const char *name,
                             const struct GumptionValue *arguments,
                             size_t count,
                             struct GumptionValue *result);

// Loads the scene that a file returns, with its brains and grid. Each tick then runs its `on_update`. With `start` its
// `on_start` runs now; leave that out when a save is to be loaded. A world has one scene at most. Commands
// that the game has not drained by the next tick go to the scene.
GumptionStatus gumption_load_scene(GumptionWorld world, const char *path, bool start);

// Uses one of the scene's tools on a cell.
GumptionStatus gumption_use_tool(GumptionWorld world, const char *name, int32_t x, int32_t y);

// Uses a tool of the scene on any place, such as one on an upper floor.
GumptionStatus gumption_use_tool_at(GumptionWorld world, const char *name, const struct GumptionVector *place);

// Lends what the scene's `report` returns.
GumptionStatus gumption_report(GumptionWorld world, struct GumptionValue *report);

// Makes an agent, which is entered at the next tick. `memory` is null, or a table of the keys to set.
GumptionStatus gumption_spawn(GumptionWorld world,
                              GumptionBrain brain,
                              const struct GumptionValue *memory,
                              GumptionAgent *agent);

// Has the agent exit its behaviours and vanish at the next tick.
GumptionStatus gumption_remove(GumptionWorld world, GumptionAgent agent);

// Lends a list of the brain's agents, or with 0 of all. Spawns join at the end, and when an agent vanishes the brain's
// last takes its place.
GumptionStatus gumption_agents(GumptionWorld world, GumptionBrain brain, const GumptionAgent **agents, size_t *count);

// The agent's brain, or 0 if the agent is gone.
GumptionStatus gumption_brain_of(GumptionWorld world, GumptionAgent agent, GumptionBrain *brain);

// Moves the agent to another brain at the top of the next tick, keeping what a reload would keep.
GumptionStatus gumption_set_brain(GumptionWorld world, GumptionAgent agent, GumptionBrain brain);

// Updates the agent only every so many seconds, in place of its brain's `every`. With 0, on every tick.
GumptionStatus gumption_set_every(GumptionWorld world, GumptionAgent agent, double seconds);

// Lends one key of the agent's memory, or with a null `key` a table of all.
GumptionStatus gumption_get(GumptionWorld world, GumptionAgent agent, const char *key, struct GumptionValue *value);

// Writes one key of the agent's memory.
GumptionStatus gumption_set(GumptionWorld world,
                            GumptionAgent agent,
                            const char *key,
                            const struct GumptionValue *value);

// Lends one key of the memory that brains declare under `world`, or with a null `key` a table of all.
GumptionStatus gumption_get_shared(GumptionWorld world, const char *key, struct GumptionValue *value);

// Writes one key of the shared memory.
GumptionStatus gumption_set_shared(GumptionWorld world, const char *key, const struct GumptionValue *value);

// Adds an entry to the end of a list in the agent's memory, such as an order for `ai.queue`.
GumptionStatus gumption_append(GumptionWorld world,
                               GumptionAgent agent,
                               const char *key,
                               const struct GumptionValue *value);

// Adds an entry to the end of a list in the shared memory, such as a job.
GumptionStatus gumption_append_shared(GumptionWorld world, const char *key, const struct GumptionValue *value);

// Lends one key of the brain's `config`.
GumptionStatus gumption_get_config(GumptionWorld world,
                                   GumptionBrain brain,
                                   const char *key,
                                   struct GumptionValue *value);

// Changes one key of the brain's `config` for all its agents.
GumptionStatus gumption_set_config(GumptionWorld world,
                                   GumptionBrain brain,
                                   const char *key,
                                   const struct GumptionValue *value);

// Lends the brain's `look` table.
GumptionStatus gumption_look(GumptionWorld world, GumptionBrain brain, struct GumptionValue *value);

// Looks a key of the brain's memory up once, for the four calls below. It lasts through reloads.
GumptionStatus gumption_find_key(GumptionWorld world,
                                 GumptionBrain brain,
                                 const char *name,
                                 GumptionKeyType key_type,
                                 GumptionKey *key);

// Reads the key of `count` agents. The values lie `stride` bytes apart, so they can be fields of the game's structs.
GumptionStatus gumption_read(GumptionWorld world,
                             const GumptionAgent *agents,
                             GumptionKey key,
                             void *values,
                             size_t count,
                             size_t stride);

// Writes the key of `count` agents. If one of them is gone, nothing is written.
GumptionStatus gumption_write(GumptionWorld world,
                              const GumptionAgent *agents,
                              GumptionKey key,
                              const void *values,
                              size_t count,
                              size_t stride);

// Reads the key of all the brain's agents, in the order of gumption_agents. `count` must be their number.
GumptionStatus gumption_read_column(GumptionWorld world,
                                    GumptionBrain brain,
                                    GumptionKey key,
                                    void *values,
                                    size_t count,
                                    size_t stride);

// Writes the key of all the brain's agents, likewise. This is the fastest way in.
GumptionStatus gumption_write_column(GumptionWorld world,
                                     GumptionBrain brain,
                                     GumptionKey key,
                                     const void *values,
                                     size_t count,
                                     size_t stride);

// Lends the commands since the last call, in order. They pile up until they are drained.
GumptionStatus gumption_drain_commands(GumptionWorld world, GumptionCommandList *commands, size_t *count);

// Ends the actions with these tickets. Stale tickets change nothing; `accepted`, which may be null, counts the others.
GumptionStatus gumption_finish(GumptionWorld world,
                               const GumptionTicket *tickets,
                               size_t count,
                               bool succeeded,
                               size_t *accepted);

// Sends a message, which is handled at the first tick at least `delay` seconds from now. One to an agent that is gone
// is dropped.
GumptionStatus gumption_send(GumptionWorld world,
                             GumptionAgent agent,
                             const char *name,
                             const struct GumptionValue *data,
                             double delay);

// Sends a message to every agent whose brain names it in a handler or a transition.
GumptionStatus gumption_broadcast(GumptionWorld world, const char *name, const struct GumptionValue *data);

// Asks the agent's running behaviours at once, and lends what the first handler that does not pass returns. If none
// answers, that is nil and `answered` is false. Both results may be null.
GumptionStatus gumption_ask(GumptionWorld world,
                            GumptionAgent agent,
                            const char *name,
                            const struct GumptionValue *data,
                            struct GumptionValue *answer,
                            bool *answered);

// Lets scripts call `host.name(...)`, in place of any function of that name. It is called with `user`, on the thread
// that called into the world. It cannot use this world, and must not throw or jump out.
GumptionStatus gumption_register(GumptionWorld world, const char *name, GumptionHostFunction function, void *user);

// Inside a host function: sets the result of its call, which is copied at once.
GumptionStatus gumption_return(const struct GumptionHostCall *call, const struct GumptionValue *value);

// Inside a host function: makes the call a script error once the function has returned.
GumptionStatus gumption_raise(const struct GumptionHostCall *call, const char *message);

// Has the game say whether lines are clear, under the rules for host functions. Null goes back to the grid's walls.
GumptionStatus gumption_set_line_of_sight(GumptionWorld world, GumptionSightFunction function, void *user);

// Has ticks use the game's job system, which runs `threads` jobs at once, in place of threads of the world's own.
GumptionStatus gumption_set_workers(GumptionWorld world, uint32_t threads, GumptionRunJobs run, void *user);

// Gives the world a grid, with `cells` as in GumptionGrid, or null for open ground. A size of 0 by 0 takes any grid
// or mesh away.
GumptionStatus gumption_set_grid(GumptionWorld world,
                                 uint32_t width,
                                 uint32_t height,
                                 uint32_t moves,
                                 const uint8_t *cells);

// Makes a cell a wall with 0, or else open at that cost. `0,0` is the top left.
GumptionStatus gumption_set_cell(GumptionWorld world, int32_t x, int32_t y, uint8_t cost);

// Lends a copy of the grid, or null if there is none.
GumptionStatus gumption_grid(GumptionWorld world, const struct GumptionGrid **grid);

// With `by_game`, moves and turns reach the game as commands even if there is a grid. Without one they always do.
GumptionStatus gumption_set_game_movement(GumptionWorld world, bool by_game);

// Lends the points that the agent has still to walk to: the centres of a grid's cells, or the corners on a mesh.
GumptionStatus gumption_path(GumptionWorld world,
                             GumptionAgent agent,
                             const struct GumptionVector **cells,
                             size_t *count);

// Lends the bodies within `radius` cells that have one of the tags, nearest first. With no tags, all bodies count.
GumptionStatus gumption_nearby(GumptionWorld world,
                               const struct GumptionVector *position,
                               double radius,
                               const char *const *tags,
                               size_t tag_count,
                               const GumptionAgent **agents,
                               size_t *count);

// Sends a message to each body within `radius` cells whose brain listens.
GumptionStatus gumption_broadcast_within(GumptionWorld world,
                                         const struct GumptionVector *position,
                                         double radius,
                                         const char *name,
                                         const struct GumptionValue *data);

// Makes a sound that carries `loudness` cells across open ground. Bodies hear it at the end of the next tick.
GumptionStatus gumption_noise(GumptionWorld world,
                              const struct GumptionVector *position,
                              double loudness,
                              const char *name);

// A hash of all running state. It is the same in every host for the same inputs.
GumptionStatus gumption_hash(GumptionWorld world, uint64_t *hash);

// Copies the running state within memory, for rollback. The copy lasts until it or the world is destroyed.
GumptionStatus gumption_create_snapshot(GumptionWorld world, GumptionSnapshot *snapshot);

// Goes back to a snapshot, keeping the present code. It can be used again.
GumptionStatus gumption_restore(GumptionWorld world, GumptionSnapshot snapshot, GumptionTickets tickets);

// Frees a snapshot.
GumptionStatus gumption_destroy_snapshot(GumptionWorld world, GumptionSnapshot snapshot);

// Lends the running state as bytes for a save file.
GumptionStatus gumption_save(GumptionWorld world, const uint8_t **bytes, size_t *length);

// Replaces the running state with a save, whose scripts must have been loaded. A save that is refused changes nothing.
// `changes`, which may be null, is lent a text that says what did not fit the present code.
GumptionStatus gumption_load(GumptionWorld world,
                             const void *bytes,
                             size_t length,
                             GumptionTickets tickets,
                             const char **changes);

// Lends one agent's state as bytes, to park it or to move it to another world.
GumptionStatus gumption_save_agent(GumptionWorld world, GumptionAgent agent, const uint8_t **bytes, size_t *length);

// Makes an agent, with a new handle, from what gumption_save_agent gave.
GumptionStatus gumption_load_agent(GumptionWorld world, const void *bytes, size_t length, GumptionAgent *agent);

// Begins to record every input to a file for `gumption replay`. The file is replaced, and grows with each tick, so it
// outlasts a crash. If a later write fails, the recording ends with a warning in the log.
GumptionStatus gumption_record_to(GumptionWorld world, const char *path);

// Begins to record every input in memory.
GumptionStatus gumption_start_recording(GumptionWorld world);

// Lends the recording in memory so far, as a file for `gumption replay`.
GumptionStatus gumption_recording(GumptionWorld world, const uint8_t **bytes, size_t *length);

// Ends the recording, if there is one, and frees it. It fails if a part of it could not be written.
GumptionStatus gumption_stop_recording(GumptionWorld world);

// Gives the world a navigation mesh in place of any grid or mesh. The world then has the mesh's axis up.
GumptionStatus gumption_set_mesh(GumptionWorld world, const struct GumptionMesh *mesh);

// Closes an area of the mesh with 0, or else opens it at that cost.
GumptionStatus gumption_set_area(GumptionWorld world, const char *name, uint8_t cost);

// Says which axis points up. With y, a grid's rows run along z.
GumptionStatus gumption_set_up(GumptionWorld world, GumptionUp up);

// Says whether a place is on open ground, and if so gives it as it is there: at the floor's height and clear of walls.
GumptionStatus gumption_locate(GumptionWorld world,
                               const struct GumptionVector *position,
                               struct GumptionVector *located,
                               bool *is_open);

// Lends the log lines, then the warnings and then the script errors since the last call.
GumptionStatus gumption_drain_logs(GumptionWorld world, GumptionLogList *logs, size_t *count);

// Lends a list of the names of the agent's running behaviours, depth first.
GumptionStatus gumption_active(GumptionWorld world, GumptionAgent agent, struct GumptionValue *value);

// Lends a list of the steps that are left of the agent's plans, the running one first.
GumptionStatus gumption_plan(GumptionWorld world, GumptionAgent agent, struct GumptionValue *value);

// The present score of the option or goal with this name, without inertia.
GumptionStatus gumption_score(GumptionWorld world, GumptionAgent agent, const char *name, double *score);

// Lends a sentence that says why the behaviour with this name is running, or is not.
GumptionStatus gumption_why(GumptionWorld world, GumptionAgent agent, const char *name, const char **why);

// Starts a web server that shows the world, and lends the page's address. `options` may be null.
GumptionStatus gumption_start_inspector(GumptionWorld world,
                                        const struct GumptionInspectorOptions *options,
                                        const char **url);

// Answers the page. Call it once a frame before the tick. `speed` is how fast its user wants time to pass: 1 is real
// time, and at 0 the game should not tick. It never waits, and without an inspector it gives 1.
GumptionStatus gumption_update_inspector(GumptionWorld world, double *speed);

// Stops the server, if there is one. Destroying the world does so too.
GumptionStatus gumption_stop_inspector(GumptionWorld world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GUMPTION_H */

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
