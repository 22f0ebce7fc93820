#ifndef SUPPORT_H
#define SUPPORT_H

#include <gumption.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) expect_status(call, GUMPTION_OK, "", #call, __FILE__, __LINE__)
/* The call gives this status, and the last error holds these words. */
#define FAILS(call, status, words) expect_status(call, status, words, #call, __FILE__, __LINE__)
/* The address of a temporary value. */
#define AT(value) ((GumptionValue[]){value})

void expect(bool holds, const char *what, const char *file, int line);
void expect_status(GumptionStatus given, GumptionStatus wanted, const char *words, const char *what, const char *file,
                   int line);

/* A world with probe.lua loaded and one agent that has had its first tick. */
typedef struct {
    GumptionWorld world;
    GumptionBrain brain;
    GumptionAgent agent;
} Rig;

Rig make_rig(void);
void put_text(GumptionWorld world, const char *path, const char *text);
double number_of(Rig rig, GumptionAgent agent, const char *key);
uint64_t hash_of(GumptionWorld world);
bool is_text(GumptionValue value, const char *text);
/* Takes the logs. The first of this level must hold these words. */
bool logged(GumptionWorld world, GumptionLogLevel level, const char *words);

typedef void (*Test)(Rig rig);
/* Each list ends with null. */
extern const Test features[], misuses[];

#endif
