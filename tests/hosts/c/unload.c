// On Windows: freeing the library while its worker threads are ending leaves their code in place.
#include <stdio.h>
#include <windows.h>

#include "gumption.h"

typedef GumptionStatus (*Create)(const GumptionOptions *, GumptionWorld *);
typedef GumptionStatus (*Destroy)(GumptionWorld);

int main(void) {
    HMODULE library = LoadLibraryA("gumption_c.dll");
    if (!library) return 1;
    Create create = (Create)(void (*)(void))GetProcAddress(library, "gumption_create_world");
    Destroy destroy = (Destroy)(void (*)(void))GetProcAddress(library, "gumption_destroy_world");
    GumptionOptions options = {.size = sizeof options, .threads = 8};
    GumptionWorld world;
    if (create(&options, &world) != GUMPTION_OK || destroy(world) != GUMPTION_OK) return 2;
    FreeLibrary(library);
    if (GetModuleHandleA("gumption_c.dll")) return 0;
    fputs("the library was unloaded under its threads\n", stderr);
    return 3;
}
