/* On Windows: replacing a file that is open. It runs in an empty folder. */

#include <assert.h>
#include <gumption.h>
#include <stdio.h>
#include <windows.h>

static DWORD WINAPI close_soon(void *file) {
    Sleep(50);
    return (DWORD)fclose(file);
}

int main(void) {
    GumptionOptions options = {.size = sizeof options};
    GumptionWorld world;
    GumptionStatus made = gumption_create_world(&options, &world);
    FILE *held = fopen("run.rec", "w+b");
    assert(made == GUMPTION_OK && held);
    fputs("old", held);
    fflush(held);

    GumptionStatus refused = gumption_record_to(world, "run.rec");
    assert(refused == GUMPTION_ERROR_FILE && strstr(gumption_last_error(), "run.rec"));
    WIN32_FIND_DATAA found;
    HANDLE draft = FindFirstFileA(".tmp*", &found), kept = FindFirstFileA("run.rec", &found);
    assert(draft == INVALID_HANDLE_VALUE && kept != INVALID_HANDLE_VALUE && found.nFileSizeLow == 3);

    CreateThread(NULL, 0, close_soon, held, 0, NULL);
    GumptionStatus waited = gumption_record_to(world, "run.rec");
    assert(waited == GUMPTION_OK);
    GumptionStatus again = gumption_record_to(world, "run.rec");
    assert(again == GUMPTION_OK);
    puts("a file that is open is replaced once it is closed, and until then stays whole");
    return 0;
}
