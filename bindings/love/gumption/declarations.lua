-- Generated from crates/gumption-c by its tests: do not edit.
return [[
enum { GUMPTION_VERSION = 2000 };
typedef uint32_t GumptionStatus;
typedef struct GumptionOptions {
    uint32_t size;
    uint32_t threads;
    uint64_t seed;
    const char *folder;
} GumptionOptions;
typedef uint64_t GumptionWorld;
typedef struct GumptionInfo {
    double time;
    uint64_t ticks;
    uint64_t agents;
} GumptionInfo;
typedef uint64_t GumptionBrain;
typedef uint32_t GumptionType;
typedef struct GumptionVector {
    float x;
    float y;
    float z;
} GumptionVector;
typedef uint64_t GumptionAgent;
typedef union GumptionPayload {
    uint8_t boolean;
    double number;
    const char *string;
    struct GumptionVector vector;
    GumptionAgent agent;
    const struct GumptionEntry *entries;
} GumptionPayload;
typedef struct GumptionValue {
    GumptionType type;
    uint32_t length;
    union GumptionPayload as;
} GumptionValue;
typedef struct GumptionEntry {
    struct GumptionValue key;
    struct GumptionValue value;
} GumptionEntry;
typedef uint32_t GumptionKeyType;
typedef uint64_t GumptionKey;
typedef uint64_t GumptionTicket;
typedef uint32_t GumptionCommandKind;
typedef struct GumptionCommand {
    GumptionAgent agent;
    GumptionTicket ticket;
    const char *name;
    struct GumptionValue args;
    GumptionCommandKind kind;
} GumptionCommand;
typedef const struct GumptionCommand *const *GumptionCommandList;
typedef struct GumptionHostCall {
    GumptionAgent agent;
    const struct GumptionValue *arguments;
    size_t count;
} GumptionHostCall;
typedef void (*GumptionHostFunction)(void *user, const struct GumptionHostCall *call);
typedef struct GumptionSightline {
    GumptionAgent observer;
    GumptionAgent target;
    struct GumptionVector from;
    struct GumptionVector to;
} GumptionSightline;
typedef int32_t (*GumptionSightFunction)(void *user, const struct GumptionSightline *line);
typedef void (*GumptionJob)(const void *jobs, size_t index);
typedef void (*GumptionRunJobs)(void *user, GumptionJob job, const void *jobs, size_t count);
typedef struct GumptionGrid {
    const uint8_t *cells;
    uint32_t width;
    uint32_t height;
    uint32_t moves;
} GumptionGrid;
typedef uint64_t GumptionSnapshot;
typedef uint32_t GumptionTickets;
typedef uint32_t GumptionUp;
typedef struct GumptionArea {
    const char *name;
    struct GumptionVector low;
    struct GumptionVector high;
    uint8_t cost;
    uint8_t is_closed;
    uint8_t is_see_through;
} GumptionArea;
typedef struct GumptionLink {
    const char *name;
    struct GumptionVector from;
    struct GumptionVector to;
    uint8_t cost;
    uint8_t is_one_way;
} GumptionLink;
typedef struct GumptionMesh {
    uint32_t size;
    GumptionUp up;
    const struct GumptionVector *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const uint32_t *face_sizes;
    const uint8_t *face_areas;
    size_t face_count;
    const struct GumptionArea *areas;
    size_t area_count;
    const struct GumptionLink *links;
    size_t link_count;
    uint32_t is_baked;
    float radius;
    float height;
    float climb;
    float slope;
    float cell;
} GumptionMesh;
typedef uint32_t GumptionLogLevel;
typedef struct GumptionLog {
    GumptionAgent agent;
    uint64_t count;
    const char *text;
    const char *file;
    uint32_t line;
    GumptionLogLevel level;
} GumptionLog;
typedef const struct GumptionLog *const *GumptionLogList;
typedef struct GumptionInspectorOptions {
    uint32_t size;
    uint32_t port;
    const char *address;
    const char *token;
} GumptionInspectorOptions;
enum { GUMPTION_KEY_DOUBLE = 1 };
enum { GUMPTION_KEY_FLOAT = 2 };
enum { GUMPTION_KEY_BOOL = 3 };
enum { GUMPTION_KEY_VECTOR = 4 };
enum { GUMPTION_KEY_AGENT = 5 };
enum { GUMPTION_COMMAND_START = 1 };
enum { GUMPTION_COMMAND_CANCEL = 2 };
enum { GUMPTION_COMMAND_EVENT = 3 };
enum { GUMPTION_TICKETS_RESTART = 0 };
enum { GUMPTION_TICKETS_KEEP = 1 };
enum { GUMPTION_UP_Y = 0 };
enum { GUMPTION_UP_Z = 1 };
enum { GUMPTION_LOG_INFO = 1 };
enum { GUMPTION_LOG_WARNING = 2 };
enum { GUMPTION_LOG_ERROR = 3 };
enum { GUMPTION_OK = 0 };
enum { GUMPTION_ERROR_INVALID_VALUE = 1 };
enum { GUMPTION_ERROR_BAD_HANDLE = 2 };
enum { GUMPTION_ERROR_NO_SUCH_AGENT = 3 };
enum { GUMPTION_ERROR_UNKNOWN_NAME = 4 };
enum { GUMPTION_ERROR_SCRIPT = 5 };
enum { GUMPTION_ERROR_FILE = 6 };
enum { GUMPTION_ERROR_LIMIT = 7 };
enum { GUMPTION_ERROR_FORMAT = 8 };
enum { GUMPTION_ERROR_BUSY = 9 };
enum { GUMPTION_ERROR_UNSUPPORTED = 10 };
enum { GUMPTION_ERROR_INTERNAL = 11 };
enum { GUMPTION_ERROR_INSPECTOR = 12 };
enum { GUMPTION_TYPE_NIL = 0 };
enum { GUMPTION_TYPE_BOOLEAN = 1 };
enum { GUMPTION_TYPE_NUMBER = 2 };
enum { GUMPTION_TYPE_STRING = 3 };
enum { GUMPTION_TYPE_VECTOR = 4 };
enum { GUMPTION_TYPE_AGENT = 5 };
enum { GUMPTION_TYPE_TABLE = 6 };
uint32_t gumption_version(void);
const char *gumption_last_error(void);
GumptionStatus gumption_create_world(const struct GumptionOptions *options, GumptionWorld *world);
GumptionStatus gumption_destroy_world(GumptionWorld world);
GumptionStatus gumption_set_limit(GumptionWorld world, const char *name, uint64_t value);
GumptionStatus gumption_tick(GumptionWorld world, double dt);
GumptionStatus gumption_info(GumptionWorld world, const struct GumptionInfo **info);
GumptionStatus gumption_put_file(GumptionWorld world, const char *path, const void *bytes, size_t length);
GumptionStatus gumption_load_script(GumptionWorld world, const char *path);
GumptionStatus gumption_find_brain(GumptionWorld world, const char *name, GumptionBrain *brain);
GumptionStatus gumption_reload(GumptionWorld world, const char **changes);
GumptionStatus gumption_call(GumptionWorld world,
                             const char *path,
                             const char *name,
                             const struct GumptionValue *arguments,
                             size_t count,
                             struct GumptionValue *result);
GumptionStatus gumption_load_scene(GumptionWorld world, const char *path, bool start);
GumptionStatus gumption_use_tool(GumptionWorld world, const char *name, int32_t x, int32_t y);
GumptionStatus gumption_use_tool_at(GumptionWorld world, const char *name, const struct GumptionVector *place);
GumptionStatus gumption_report(GumptionWorld world, struct GumptionValue *report);
GumptionStatus gumption_spawn(GumptionWorld world,
                              GumptionBrain brain,
                              const struct GumptionValue *memory,
                              GumptionAgent *agent);
GumptionStatus gumption_remove(GumptionWorld world, GumptionAgent agent);
GumptionStatus gumption_agents(GumptionWorld world, GumptionBrain brain, const GumptionAgent **agents, size_t *count);
GumptionStatus gumption_brain_of(GumptionWorld world, GumptionAgent agent, GumptionBrain *brain);
GumptionStatus gumption_set_brain(GumptionWorld world, GumptionAgent agent, GumptionBrain brain);
GumptionStatus gumption_set_every(GumptionWorld world, GumptionAgent agent, double seconds);
GumptionStatus gumption_get(GumptionWorld world, GumptionAgent agent, const char *key, struct GumptionValue *value);
GumptionStatus gumption_set(GumptionWorld world,
                            GumptionAgent agent,
                            const char *key,
                            const struct GumptionValue *value);
GumptionStatus gumption_get_shared(GumptionWorld world, const char *key, struct GumptionValue *value);
GumptionStatus gumption_set_shared(GumptionWorld world, const char *key, const struct GumptionValue *value);
GumptionStatus gumption_append(GumptionWorld world,
                               GumptionAgent agent,
                               const char *key,
                               const struct GumptionValue *value);
GumptionStatus gumption_append_shared(GumptionWorld world, const char *key, const struct GumptionValue *value);
GumptionStatus gumption_get_config(GumptionWorld world,
                                   GumptionBrain brain,
                                   const char *key,
                                   struct GumptionValue *value);
GumptionStatus gumption_set_config(GumptionWorld world,
                                   GumptionBrain brain,
                                   const char *key,
                                   const struct GumptionValue *value);
GumptionStatus gumption_look(GumptionWorld world, GumptionBrain brain, struct GumptionValue *value);
GumptionStatus gumption_find_key(GumptionWorld world,
                                 GumptionBrain brain,
                                 const char *name,
                                 GumptionKeyType key_type,
                                 GumptionKey *key);
GumptionStatus gumption_read(GumptionWorld world,
                             const GumptionAgent *agents,
                             GumptionKey key,
                             void *values,
                             size_t count,
                             size_t stride);
GumptionStatus gumption_write(GumptionWorld world,
                              const GumptionAgent *agents,
                              GumptionKey key,
                              const void *values,
                              size_t count,
                              size_t stride);
GumptionStatus gumption_read_column(GumptionWorld world,
                                    GumptionBrain brain,
                                    GumptionKey key,
                                    void *values,
                                    size_t count,
                                    size_t stride);
GumptionStatus gumption_write_column(GumptionWorld world,
                                     GumptionBrain brain,
                                     GumptionKey key,
                                     const void *values,
                                     size_t count,
                                     size_t stride);
GumptionStatus gumption_drain_commands(GumptionWorld world, GumptionCommandList *commands, size_t *count);
GumptionStatus gumption_finish(GumptionWorld world,
                               const GumptionTicket *tickets,
                               size_t count,
                               bool succeeded,
                               size_t *accepted);
GumptionStatus gumption_send(GumptionWorld world,
                             GumptionAgent agent,
                             const char *name,
                             const struct GumptionValue *data,
                             double delay);
GumptionStatus gumption_broadcast(GumptionWorld world, const char *name, const struct GumptionValue *data);
GumptionStatus gumption_ask(GumptionWorld world,
                            GumptionAgent agent,
                            const char *name,
                            const struct GumptionValue *data,
                            struct GumptionValue *answer,
                            bool *answered);
GumptionStatus gumption_register(GumptionWorld world, const char *name, GumptionHostFunction function, void *user);
GumptionStatus gumption_return(const struct GumptionHostCall *call, const struct GumptionValue *value);
GumptionStatus gumption_raise(const struct GumptionHostCall *call, const char *message);
GumptionStatus gumption_set_line_of_sight(GumptionWorld world, GumptionSightFunction function, void *user);
GumptionStatus gumption_set_workers(GumptionWorld world, uint32_t threads, GumptionRunJobs run, void *user);
GumptionStatus gumption_set_grid(GumptionWorld world,
                                 uint32_t width,
                                 uint32_t height,
                                 uint32_t moves,
                                 const uint8_t *cells);
GumptionStatus gumption_set_cell(GumptionWorld world, int32_t x, int32_t y, uint8_t cost);
GumptionStatus gumption_grid(GumptionWorld world, const struct GumptionGrid **grid);
GumptionStatus gumption_set_game_movement(GumptionWorld world, bool by_game);
GumptionStatus gumption_path(GumptionWorld world,
                             GumptionAgent agent,
                             const struct GumptionVector **cells,
                             size_t *count);
GumptionStatus gumption_nearby(GumptionWorld world,
                               const struct GumptionVector *position,
                               double radius,
                               const char *const *tags,
                               size_t tag_count,
                               const GumptionAgent **agents,
                               size_t *count);
GumptionStatus gumption_broadcast_within(GumptionWorld world,
                                         const struct GumptionVector *position,
                                         double radius,
                                         const char *name,
                                         const struct GumptionValue *data);
GumptionStatus gumption_noise(GumptionWorld world,
                              const struct GumptionVector *position,
                              double loudness,
                              const char *name);
GumptionStatus gumption_hash(GumptionWorld world, uint64_t *hash);
GumptionStatus gumption_create_snapshot(GumptionWorld world, GumptionSnapshot *snapshot);
GumptionStatus gumption_restore(GumptionWorld world, GumptionSnapshot snapshot, GumptionTickets tickets);
GumptionStatus gumption_destroy_snapshot(GumptionWorld world, GumptionSnapshot snapshot);
GumptionStatus gumption_save(GumptionWorld world, const uint8_t **bytes, size_t *length);
GumptionStatus gumption_load(GumptionWorld world,
                             const void *bytes,
                             size_t length,
                             GumptionTickets tickets,
                             const char **changes);
GumptionStatus gumption_save_agent(GumptionWorld world, GumptionAgent agent, const uint8_t **bytes, size_t *length);
GumptionStatus gumption_load_agent(GumptionWorld world, const void *bytes, size_t length, GumptionAgent *agent);
GumptionStatus gumption_record_to(GumptionWorld world, const char *path);
GumptionStatus gumption_start_recording(GumptionWorld world);
GumptionStatus gumption_recording(GumptionWorld world, const uint8_t **bytes, size_t *length);
GumptionStatus gumption_stop_recording(GumptionWorld world);
GumptionStatus gumption_set_mesh(GumptionWorld world, const struct GumptionMesh *mesh);
GumptionStatus gumption_set_area(GumptionWorld world, const char *name, uint8_t cost);
GumptionStatus gumption_set_up(GumptionWorld world, GumptionUp up);
GumptionStatus gumption_locate(GumptionWorld world,
                               const struct GumptionVector *position,
                               struct GumptionVector *located,
                               bool *is_open);
GumptionStatus gumption_drain_logs(GumptionWorld world, GumptionLogList *logs, size_t *count);
GumptionStatus gumption_active(GumptionWorld world, GumptionAgent agent, struct GumptionValue *value);
GumptionStatus gumption_plan(GumptionWorld world, GumptionAgent agent, struct GumptionValue *value);
GumptionStatus gumption_score(GumptionWorld world, GumptionAgent agent, const char *name, double *score);
GumptionStatus gumption_why(GumptionWorld world, GumptionAgent agent, const char *name, const char **why);
GumptionStatus gumption_start_inspector(GumptionWorld world,
                                        const struct GumptionInspectorOptions *options,
                                        const char **url);
GumptionStatus gumption_update_inspector(GumptionWorld world, double *speed);
GumptionStatus gumption_stop_inspector(GumptionWorld world);
]]
