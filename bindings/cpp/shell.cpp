// A game shell for the terminal. It forwards keys and draws; the map, the rules and the characters are in Lua.
//
//   shell FOLDER    runs FOLDER/game.lua. Type keys and press Enter: each key is a turn.
//
// The shell keeps three keys for itself: S saves, L loads and q quits. Edits to the scripts apply at the next line.

#include <gumption.h>

#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(GumptionStatus status) {
    if (status != GUMPTION_OK) throw std::runtime_error(gumption_last_error());
}

std::string text_of(GumptionValue value) {
    return value.type == GUMPTION_TYPE_STRING ? std::string(value.as.string, value.length) : "";
}

class Shell {
public:
    explicit Shell(const char *folder) {
        GumptionOptions options{};
        options.size = sizeof options;
        options.folder = folder;
        check(gumption_create_world(&options, &world));
    }

    Shell(const Shell &) = delete;
    ~Shell() { gumption_destroy_world(world); }

    void play() {
        check(gumption_load_scene(world, "game.lua", true));
        tick();
        draw();
        for (std::string line; std::getline(std::cin, line);) {
            reload();
            for (char key : line) {
                if (key == 'q') return;
                press(key);
            }
            draw();
        }
    }

    bool had_script_errors = false;

private:
    GumptionWorld world = 0;
    std::vector<uint8_t> save;

    void press(char key) {
        if (key == 'S') {
            const uint8_t *bytes;
            size_t length;
            check(gumption_save(world, &bytes, &length));
            save.assign(bytes, bytes + length);
        } else if (key == 'L' && !save.empty()) {
            check(gumption_load(world, save.data(), save.size(), GUMPTION_TICKETS_RESTART, nullptr));
            obey();
        } else if (key > 0) {
            const char name[] = {key, 0};
            GumptionValue data = gumption_string(name);
            check(gumption_broadcast(world, "key", &data));
            for (int pass = 0; pass < 4; pass++) tick();
        }
    }

    void reload() {
        const char *changes = nullptr;
        // After a mistake the old code runs on.
        if (gumption_reload(world, &changes) != GUMPTION_OK) std::cout << gumption_last_error() << "\n";
        if (changes) std::cout << changes << "\n";
        obey();
    }

    void tick() {
        check(gumption_tick(world, 0.125));
        obey();
        GumptionLogList logs;
        size_t count;
        check(gumption_drain_logs(world, &logs, &count));
        for (size_t at = 0; at < count; at++) {
            std::cerr << logs[at]->text << "\n";
            had_script_errors |= logs[at]->level == GUMPTION_LOG_ERROR;
        }
    }

    // Saying a line is the one action that this shell has. A real game would finish the ticket when the voice ends.
    void obey() {
        GumptionCommandList commands;
        size_t count;
        check(gumption_drain_commands(world, &commands, &count));
        for (size_t at = 0; at < count; at++) {
            const GumptionCommand &command = *commands[at];
            bool is_known = std::string(command.name) == "say";
            if (is_known && command.kind != GUMPTION_COMMAND_CANCEL) std::cout << text_of(gumption_field(command.args, "text")) << "\n";
            if (command.kind == GUMPTION_COMMAND_START) check(gumption_finish(world, &command.ticket, 1, is_known, nullptr));
        }
    }

    void draw() {
        const GumptionGrid *grid;
        check(gumption_grid(world, &grid));
        if (!grid) throw std::runtime_error("the scene has no grid");
        std::vector<std::string> rows(grid->height);
        for (uint32_t at = 0; at < grid->width * grid->height; at++) rows[at / grid->width] += grid->cells[at] ? '.' : '#';

        const GumptionAgent *agents;
        size_t count;
        check(gumption_agents(world, 0, &agents, &count));
        for (size_t at = 0; at < count; at++) {
            GumptionValue memory;
            check(gumption_get(world, agents[at], nullptr, &memory));
            GumptionValue position = gumption_field(memory, "position");
            std::string glyph = text_of(gumption_field(memory, "glyph"));
            if (position.type != GUMPTION_TYPE_VECTOR || glyph.empty()) continue;
            size_t x = std::lround(position.as.vector.x), y = std::lround(position.as.vector.y);
            if (x < grid->width && y < grid->height) rows[y][x] = glyph[0];
        }

        GumptionValue report;
        check(gumption_report(world, &report));
        for (const std::string &row : rows) std::cout << row << "\n";
        std::cout << text_of(report) << std::endl;
    }
};

}  // namespace

int main(int count, char **arguments) try {
    if (count != 2) throw std::runtime_error("usage: shell FOLDER");
    Shell shell(arguments[1]);
    shell.play();
    return shell.had_script_errors;
} catch (const std::exception &error) {
    std::cerr << error.what() << "\n";
    return 1;
}
