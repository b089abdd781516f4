/* Topology files and positions. */
#include "input/topology.h"

#include <math.h>
#include <string.h>

#include "input/topology/geography.h"
#include "support/check.h"
#include "support/scenario.h"

static Error error;

static Status facts_of(const char *name, const char *content) {
    json_t *facts = NULL;
    Status status = topology_facts(scratch_file(name, content), NULL, &facts, &error);
    json_decref(facts);
    return status;
}

static const char *with_file(const char *key, const char *name, const char *content) {
    return text_of("%s=%s", key, scratch_file(name, content));
}

static Scenario *edge_on(const char *content, const char *override) {
    return scenario_named("edge", with_file("network.backbone.file", "net", content), override,
                          NULL);
}

static const Link *link_between(const Model *model, int from, int to) {
    for (int i = 0; i < model->network.link_count; i++)
        if (model->network.links[i].from == from && model->network.links[i].to == to)
            return &model->network.links[i];
    return NULL;
}

TEST(figures_match_the_reference_for_every_public_file) {
    json_t *all = json_load_file(test_data("data/facts.json"), 0, NULL), *expected = NULL;
    const char *name = NULL;
    int checked = 0;
    json_object_foreach(all, name, expected) {
        const char *path = test_data(text_of("data/%s", name));
        bool is_ours = json_object_get(expected, "connected_components") ||
                       json_object_get(expected, "distinct_positions");
        if (topology_recognises(path) != is_ours)
            fail_msg("%s is mistaken for another kind of file", name);
        if (!is_ours)
            continue;
        json_t *facts = NULL, *value = NULL;
        const char *key = NULL;
        assert_ok(topology_facts(path, NULL, &facts, &error));
        json_object_foreach(expected, key, value) {
            if (strcmp(key, "bytes") != 0 && strcmp(key, "sha256") != 0 &&
                !json_equal(value, json_object_get(facts, key)))
                fail_msg("%s differs in %s", name, key);
        }
        json_decref(facts);
        checked++;
    }
    assert_int_equal(checked, 6);
    json_decref(all);
}

TEST(distances_follow_the_great_circle) {
    double degree = 111195.08; /* metres along a meridian */
    assert_near(degrees_distance((Place){10, 0}, (Place){100, 45}), 90 * degree, 1);
    Centre centre = {0};
    centre_add(&centre, (Place){179.5, 0});
    centre_add(&centre, (Place){-179.5, 0});
    assert_near(degrees_project((Place){-179.5, 0}, centre_degrees(&centre)).x, degree / 2, 0.01);
    assert_near(degrees_project((Place){7, 59}, (Place){7, 60}).y, -degree, 0.01);
}

TEST(parallel_links_are_kept_and_the_faster_comes_first_in_any_order) {
    const char *links[] = {"edge [source 0 target 1 latency \"5 ms\"]",
                           "edge [source 1 target 0 delay_ms 2]"};
    for (int first = 0; first < 2; first++) {
        Scenario *scenario = edge_on(
            text_of("graph [ node [id 0] node [id 1] node [id 2] %s %s edge [source 2 target 2] "
                    "edge [source 1 target 2 latency 0.003] ]",
                    links[first], links[1 - first]),
            NULL);
        const Model *model = &scenario->model;
        assert_int_equal(model->network.link_count, 6);
        assert_true(link_between(model, 0, 1)->latency + link_between(model, 1, 2)->latency ==
                    0.005);
        assert_string_equal(model->nodes[2].name, "edge2");
        scenario_free(scenario);
    }
}

static const char UNTIDY[] = "Creator \"x\"\r\ngraph [\r\n"
                             " node [id 7 label \"A\" Latitude 0 Longitude 0 graphics [id 1]]\r\n"
                             " node [id 8 label \"None\" Latitude 9 Longitude 0]\r\n"
                             " node [id 9 label \"None\"] # no coordinates\r\n"
                             " edge [source 7 target 8 LinkSpeedRaw 1000000000.0]\r\n"
                             " edge [source 8 target 9]\r\n]";

TEST(a_link_of_unknown_length_gets_a_stated_latency) {
    Scenario *scenario = edge_on(UNTIDY, NULL);
    const Model *model = &scenario->model;
    assert_near(link_between(model, 0, 1)->latency, 9 * 111195.08 / 2e8, 1e-9);
    assert_true(link_between(model, 2, 1)->latency == link_between(model, 0, 1)->latency);
    assert_contains(scenario_warnings(), "no latency for some links, such as None-8 to None-9");
    assert_true(link_between(model, 1, 0)->rate == 1e9 &&
                link_between(model, 1, 2)->rate == 41.8e6);
    assert_string_equal(model->nodes[0].name, "A");
    scenario_free(scenario);

    scenario = edge_on(UNTIDY, "network.backbone.latency=7 ms");
    assert_true(link_between(&scenario->model, 2, 1)->latency == 0.007);
    scenario_free(scenario);
    scenario = edge_on(UNTIDY, "network.backbone.file_rates=false");
    assert_true(link_between(&scenario->model, 0, 1)->rate == 41.8e6);
    scenario_free(scenario);
}

TEST(a_files_nodes_can_be_split_among_groups) {
    Scenario *scenario =
        edge_on(UNTIDY, "nodes={far: {speed: 9, link: {}}, big: {speed: 5}, small: "
                        "{count: 2, speed: 1}}");
    assert_true(link_between(&scenario->model, 1, 2)->rate == 1e9);
    assert_string_equal(scenario->model.nodes[3].name, "small1");
    scenario_free(scenario);
    assert_refused(scenario_try(NULL, &error, "extends: edge", "nodes.edge.count=4",
                                with_file("network.backbone.file", "net", UNTIDY), NULL),
                   "has 3 nodes, but the groups under 'nodes' have 4");
}

TEST(graphml_keys_have_names_defaults_and_direction) {
    Scenario *scenario = edge_on(
        "<graphml><key id='r' for='edge' attr.name='LinkSpeedRaw'><default>5</default></key>"
        "<key id='l' for='node' attr.name='label'/><graph edgedefault='directed'>"
        "<edge source='a' target='b'/><node id='a'><data key='l'> R&amp;D\n</data></node>"
        "<node id='b'/><node id='c'/>"
        "<edge source='b' target='c' directed='false'><data "
        "key='r'>9</data></edge></graph></graphml>",
        NULL);
    const Model *model = &scenario->model;
    assert_string_equal(model->nodes[0].name, "R&D");
    assert_true(link_between(model, 0, 1)->rate == 5 && link_between(model, 2, 1)->rate == 9);
    assert_null(link_between(model, 1, 0));
    scenario_free(scenario);
}

TEST(raycloudsim_gives_speeds_and_a_rate_for_each_direction) {
    Scenario *scenario = edge_on(
        "{\"Nodes\": [{\"NodeId\": 0, \"NodeName\": \"n0\", \"MaxCpuFreq\": 1900, \"LocX\": 0, "
        "\"LocY\": 0}, {\"NodeId\": 1, \"MaxCpuFreq\": 5, \"LocX\": 300, \"LocY\": 400}], "
        "\"Edges\": "
        "[{\"EdgeType\": \"Link\", \"SrcNodeID\": 0, \"DstNodeID\": 1, \"Bandwidth\": [10, 20]}]}",
        "nodes.edge.speed=null");
    const Model *model = &scenario->model;
    assert_true(model->nodes[0].speed == 1900 && link_between(model, 0, 1)->latency == 500 / 2e8);
    assert_true(link_between(model, 0, 1)->rate == 10 && link_between(model, 1, 0)->rate == 20);
    scenario_free(scenario);
}

TEST(damaged_files_are_refused_by_line) {
    static const char *const CASES[][2] = {
        {"graph [\nnode [ id 0 ]\nnode [ id", "bad:3: the file ends inside"},
        {"graph [\nnode [ id 0 ]\nnode [ id 0 ] ]", "bad:3: two nodes have the id '0'"},
        {"graph [\nnode [ id 0 ]\nedge [ source 0 target 4 ] ]",
         "bad:3: a link names the unknown node '4'"},
        {"graph [\nnode [ id 0 Latitude 145 ] ]", "bad:2: Latitude must be between -90 and 90"},
        {"graph [ node [ id 0 ] edge [ source 0 target 0 latency -1 ] ]",
         "latency must be between"},
        {"graph [ node [ label \"x\" ] ]", "needs an id"},
        {"graph [ ]", "no nodes"},
        {"<graphml>\n<graph><node id='a'/>", "bad:2: not valid XML"},
        {"<graphml><node id='a'><data key='k'/></node></graphml>", "'k' is not declared"},
        {"{\"Nodes\": [\n", "bad:2: not valid JSON"},
        {"latitude,longitude\n", "no rows"},
        {"latitude,longitude\n145,-37\n145,-38\n1,1\n", "bad:2: most rows cannot be read"},
        {"x;y\n1.234;2\n", "bad:2: a number here can be read two ways"},
        {"x\ty\n1,234\t2\n", "bad:2: a number here can be read two ways"},
        {"north,east\n1,2\n", "need a header"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(facts_of("bad", CASES[i][0]), CASES[i][1]);
}

TEST(a_graph_may_have_no_links) {
    assert_ok(facts_of("lone", "graph [ node [ id 0 ] ]"));
}

TEST(xml_entities_are_not_read_from_other_files) {
    assert_refused(facts_of("bad", text_of("<!DOCTYPE graphml [<!ENTITY x SYSTEM '%s'>]>"
                                           "<graphml><node id='a'>&x;</node></graphml>",
                                           scratch_file("other.txt", "text"))),
                   "entity 'x' is not expanded");
}

TEST(positions_read_the_same_as_spreadsheets_save_them) {
    const char *forms[] = {
        "latitude,longitude\n-37.5,144.25\n",
        "\xef\xbb\xbfSites, 2020\r\n\r\nName;LONGITUDE;Latitude\r\n\"a;b\";144,25;-37,5\r\n;;\r\n",
        "lat (deg)\tlng\n\u221237.5\t144.25\nnone\tnone\n",
        "```\nsite,lat,lon\n,deg,deg\na,-37.5,144.25\nTotal,-37.5,144.25\n```\n",
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        Arena arena = {0};
        Places places;
        assert_ok(
            places_read(scratch_file("p.csv", forms[i]), false, NULL, &arena, &places, &error));
        assert_true(places.count == 1 && places.in_degrees);
        assert_true(places.rows[0].place.x == 144.25 && places.rows[0].place.y == -37.5);
        arena_free(&arena);
    }
    assert_false(topology_recognises(scratch_file("t.csv", "arrival,work,x,y\n0,1,2,3\n")));
}

TEST(a_device_is_at_home_at_the_nearest_node) {
    const char *devices =
        with_file("devices.device.positions", "d.csv", "x (km),y\n0.9,0\n0.1,0\n0.6,0");
    Scenario *scenario = scenario_named("edge", "devices.device.count=2", devices,
                                        "nodes.edge.positions=[[0, 0], [1 km, 0]]", NULL);
    const Model *model = &scenario->model;
    assert_true(model->node_count == 2 && model->device_count == 2);
    assert_true(model->devices[0].home == 1 && model->devices[1].home == 0);
    scenario_free(scenario);
    assert_refused(scenario_try(NULL, &error, "extends: edge", devices, NULL),
                   "'edge0' has no position");
    assert_refused(
        scenario_try(NULL, &error, "extends: edge", devices, "devices.device.count=4", NULL),
        "3 positions for a group of 4");
    assert_refused(scenario_try(NULL, &error, "extends: edge", devices,
                                "nodes.edge.position={latitude: 1, longitude: 2}", NULL),
                   "give all positions the same way");
}

TEST(an_area_holds_a_grid_of_nodes_and_the_same_devices_at_any_count) {
    Scenario *few = scenario_named("edge", "area=[400, 200]", "nodes.edge.count=8", NULL);
    Scenario *many = scenario_named("edge", "area=[400, 200]", "devices.device.count=500", NULL);
    assert_true(few->model.nodes[5].position.x == 150 && few->model.nodes[5].position.y == 150);
    assert_true(few->model.devices[79].position.y == many->model.devices[79].position.y);
    double x = 0, y = 0;
    for (int i = 0; i < 500; i++) {
        x += many->model.devices[i].position.x / 500;
        y += many->model.devices[i].position.y / 500;
    }
    assert_near(x, 200, 20);
    assert_near(y, 100, 10);
    scenario_free(few);
    scenario_free(many);
}

TEST(a_position_trace_is_sorted_and_starts_with_the_run) {
    const char *trace = with_file("mobility.trace", "m.csv",
                                  "time_ms,device,x,y\n1700000005000,device1,50,0\n"
                                  "1700000000000,1,10,0\n1700000000000,1,10,0\n");
    Scenario *scenario = scenario_named("edge", "area=[100, 100]", trace, NULL);
    const Device *device = &scenario->model.devices[1];
    assert_true(scenario->model.mobility.kind == MOBILITY_TRACK && device->track_count == 2);
    assert_true(device->position.x == 10 && device->track[0].time == 0);
    assert_near(device->track[1].time, 5, 1e-6);
    scenario_free(scenario);
    trace = with_file("mobility.trace", "m.csv", "device,time,x,y\n0,0,0,0\nbus,0,0,0\n");
    assert_refused(scenario_try(NULL, &error, "extends: edge", trace, NULL),
                   "m.csv:3: unknown device 'bus'");
    trace = with_file("mobility.trace", "m.csv", "device,time,x,y\n0,0,0,0\n0,0,1,0\n");
    assert_refused(scenario_try(NULL, &error, "extends: edge", trace, NULL),
                   "m.csv:3: 'device0' is somewhere else");
}

TEST(edge_loads_on_geant) {
    const char *file =
        text_of("network.backbone.file=%s", test_data("data/topology_zoo/Geant2012.graphml"));
    Scenario *scenario = scenario_named("edge", file, "area=[2000 km, 2000 km]", NULL);
    const Model *model = &scenario->model;
    assert_true(model->node_count == 40 && model->network.link_count == 122);
    assert_true(model->network.connected && model->has_positions);
    assert_string_equal(model->nodes[1].name, "BE");
    assert_near(link_between(model, 0, 1)->latency * 2e8, 173e3, 1e3); /* Amsterdam to Brussels */
    scenario_free(scenario);
}

TEST(melbourne_homes_are_nearest_on_the_globe) {
    const char *sites = test_data("data/eua/site-optus-melbCBD.csv");
    const char *users = test_data("data/eua/users-melbcbd-generated.csv");
    Scenario *scenario = scenario_named("edge", text_of("nodes.edge.positions=%s", sites),
                                        text_of("devices.device.positions=%s", users), NULL);
    Places nodes, devices;
    assert_ok(places_read(sites, false, NULL, &scenario->arena, &nodes, &error));
    assert_ok(places_read(users, false, NULL, &scenario->arena, &devices, &error));
    assert_true(scenario->model.node_count == 125 && scenario->model.device_count == 816);
    for (int i = 0; i < devices.count; i++) {
        double least = INFINITY;
        for (int j = 0; j < nodes.count; j++)
            least = fmin(least, degrees_distance(devices.rows[i].place, nodes.rows[j].place));
        Place home = nodes.rows[scenario->model.devices[i].home].place;
        assert_near(degrees_distance(devices.rows[i].place, home), least, 0.001);
    }
    scenario_free(scenario);
}

TEST(a_row_of_units_scales_positions) {
    Arena arena = {0};
    Places places;
    const char *path = scratch_file("p.csv", "device,time,x,y\n,min,km,-\na,2,1.5,7\n");
    assert_ok(places_read(path, true, NULL, &arena, &places, &error));
    const PlaceRow *row = places.rows;
    assert_true(places.skipped == 0 && row->time == 120 && row->place.x == 1500 &&
                row->place.y == 7);
    arena_free(&arena);
    assert_refused(facts_of("p.csv", "x,y\nkm,miles\n1,2\n"), "p.csv:2: the unit 'miles'");
}

TEST(a_fault_in_raycloudsim_json_is_placed) {
    const char *text = "{\"Nodes\": [{\"NodeId\": 0}, {\"NodeId\": 1, \"LocX\": \"far\"}], "
                       "\"Edges\": []}";
    assert_refused(facts_of("n.json", text), "not 'far' (in Nodes[1])");
    assert_refused(facts_of("n.json", text_of("// ours\n%s", text)), "n.json:1: not valid JSON");
}

TEST(graphml_needs_no_keys) {
    assert_ok(facts_of("n.xml", "<graphml><node id='a'/><edge source='a' target='a'/></graphml>"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_match_the_reference_for_every_public_file),
        cmocka_unit_test(distances_follow_the_great_circle),
        cmocka_unit_test(parallel_links_are_kept_and_the_faster_comes_first_in_any_order),
        cmocka_unit_test(a_link_of_unknown_length_gets_a_stated_latency),
        cmocka_unit_test(a_files_nodes_can_be_split_among_groups),
        cmocka_unit_test(graphml_keys_have_names_defaults_and_direction),
        cmocka_unit_test(raycloudsim_gives_speeds_and_a_rate_for_each_direction),
        cmocka_unit_test(damaged_files_are_refused_by_line),
        cmocka_unit_test(a_graph_may_have_no_links),
        cmocka_unit_test(xml_entities_are_not_read_from_other_files),
        cmocka_unit_test(positions_read_the_same_as_spreadsheets_save_them),
        cmocka_unit_test(a_device_is_at_home_at_the_nearest_node),
        cmocka_unit_test(an_area_holds_a_grid_of_nodes_and_the_same_devices_at_any_count),
        cmocka_unit_test(a_position_trace_is_sorted_and_starts_with_the_run),
        cmocka_unit_test(edge_loads_on_geant),
        cmocka_unit_test(melbourne_homes_are_nearest_on_the_globe),
        cmocka_unit_test(a_row_of_units_scales_positions),
        cmocka_unit_test(a_fault_in_raycloudsim_json_is_placed),
        cmocka_unit_test(graphml_needs_no_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
