// Plays inputs.txt through the C API and prints the hash. The argument is the folder that holds it.

#include <gumption.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

[[noreturn]] void fail(const std::string &why) {
    std::fprintf(stderr, "%s\n", why.c_str());
    std::exit(1);
}

void check(GumptionStatus status) {
    if (status != GUMPTION_OK) fail(gumption_last_error());
}

void armour(void *, const GumptionHostCall *call) {
    GumptionValue result = gumption_number(call->arguments[0].as.number / 2);
    gumption_return(call, &result);
}

struct Player {
    GumptionWorld world = 0;
    GumptionBrain brain = 0;
    std::vector<GumptionAgent> agents;
    std::map<GumptionAgent, GumptionTicket> tickets;
    double effort = 0;

    void tick(double dt) {
        check(gumption_tick(world, dt));
        GumptionCommandList commands;
        size_t count;
        check(gumption_drain_commands(world, &commands, &count));
        for (size_t at = 0; at < count; at++) {
            if (commands[at]->kind != GUMPTION_COMMAND_START) continue;
            tickets[commands[at]->agent] = commands[at]->ticket;
            effort += gumption_field(commands[at]->args, "effort").as.number;
        }
    }

    void obey(const std::vector<std::string> &words) {
        auto word = [&](size_t at) { return words.at(at).c_str(); };
        auto number = [&](size_t at) { return std::stod(words.at(at)); };
        auto agent = [&] { return agents.at(std::stoul(words.at(1))); };
        const std::string &verb = words.at(0);
        GumptionValue last = gumption_number(words.size() > 1 ? number(words.size() - 1) : effort);
        if (verb == "spawn") {
            check(gumption_spawn(world, brain, nullptr, &agents.emplace_back()));
        } else if (verb == "remove") {
            check(gumption_remove(world, agent()));
        } else if (verb == "set") {
            check(gumption_set(world, agent(), word(2), &last));
        } else if (verb == "vector") {
            GumptionValue vector = gumption_vector(float(number(3)), float(number(4)), float(number(5)));
            check(gumption_set(world, agent(), word(2), &vector));
        } else if (verb == "column") {
            std::vector<double> numbers;
            for (size_t at = 2; at < words.size(); at++) numbers.push_back(number(at));
            GumptionKey key;
            check(gumption_find_key(world, brain, word(1), GUMPTION_KEY_DOUBLE, &key));
            check(gumption_write_column(world, brain, key, numbers.data(), numbers.size(), sizeof(double)));
        } else if (verb == "shared" || verb == "effort") {
            check(gumption_set_shared(world, verb == "effort" ? "effort" : word(1), &last));
        } else if (verb == "config") {
            check(gumption_set_config(world, brain, word(1), &last));
        } else if (verb == "send") {
            check(gumption_send(world, agent(), word(2), &last, 0));
        } else if (verb == "broadcast") {
            check(gumption_broadcast(world, word(1), &last));
        } else if (verb == "finish") {
            check(gumption_finish(world, &tickets.at(agent()), 1, number(2) != 0, nullptr));
        } else if (verb == "tick") {
            for (int pass = 0; pass < number(2); pass++) tick(number(1));
        } else {
            fail("unknown input: " + verb);
        }
    }
};

}  // namespace

int main(int count, char **arguments) {
    if (count != 2) fail("usage: play FOLDER");
    GumptionOptions options{};
    options.size = sizeof options;
    options.seed = 7;
    options.folder = arguments[1];
    Player player;
    check(gumption_create_world(&options, &player.world));
    check(gumption_load_script(player.world, "sentry.lua"));
    check(gumption_find_brain(player.world, "sentry", &player.brain));
    check(gumption_register(player.world, "armour", armour, nullptr));

    std::ifstream inputs(std::string(arguments[1]) + "/inputs.txt");
    for (std::string line; std::getline(inputs, line);) {
        std::istringstream split(line);
        std::vector<std::string> words;
        for (std::string word; split >> word;) words.push_back(word);
        player.obey(words);
    }

    uint64_t hash;
    check(gumption_hash(player.world, &hash));
    std::printf("%016" PRIx64 "\n", hash);
    check(gumption_destroy_world(player.world));
}
