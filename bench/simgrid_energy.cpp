// Replays a fixed case through SimGrid's host energy plugin, and prints the joules drawn from the
// first arrival to the last end. tests/sim/test_expenses.c holds the same case and these figures.
#include <simgrid/plugins/energy.h>
#include <simgrid/s4u.hpp>

#include <cstdio>
#include <string>

namespace sg = simgrid::s4u;

int main(int argc, char **argv) {
    sg::Engine engine(&argc, argv);
    sg_host_energy_plugin_init();
    const struct {
        double speed;
        int cores;
        const char *watts;
    } nodes[] = {{10, 1, "100:100:200"}, {6, 4, "80:80:240"}, {20, 2, "30:30:45"}};
    auto *zone = sg::create_empty_zone("cluster");
    sg::Host *hosts[3];
    for (int i = 0; i < 3; i++)
        hosts[i] = zone->create_host("n" + std::to_string(i), nodes[i].speed)
                       ->set_core_count(nodes[i].cores)
                       ->set_property("wattage_per_state", nodes[i].watts)
                       ->seal();
    zone->seal();
    for (int i = 0; i < 200; i++)
        sg::Actor::create("task", hosts[i * i % 7 % 3], [i] {
            sg::this_actor::sleep_until(0.75 * i);
            sg::this_actor::execute(1 + i * 37 % 61);
        });
    engine.run();
    double joules = 0;
    for (auto *host : hosts)
        joules += sg_host_get_consumed_energy(host);
    std::printf("makespan %.9f s, energy %.6f J\n", sg::Engine::get_clock(), joules);
}
