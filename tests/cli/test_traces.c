/* Traces, from the file to the result. */
#include "support/command.h"

#include "base/memory.h"

TEST(a_short_task_on_a_large_clock_keeps_its_response) {
    scratch_file("late.csv", "arrival,work\n1700000000,0.000001\n");
    scratch_file("one.yaml", "nodes: {a: {speed: 10}}\nworkload: {trace: late.csv}\n");
    const json_t *run = skedge_json("run one.yaml --policy random");
    assert_near(number_at(run, "results.0.metrics.mean_response.mean"), 1e-7, 1e-20);
    assert_near(number_at(run, "results.0.metrics.makespan.mean"), 1e-7, 1e-20);
}

TEST(every_long_public_trace_can_be_compared_and_replayed) {
    const char *traces[] = {"swf/NASA-iPSC-1993-3.1-cln.swf.gz",
                            "swf/hpc2n.swf",
                            "swf/wagap-2013.swf",
                            "azure_llm/AzureLLMInferenceTrace_code.csv",
                            "alibaba/batch_task_v2018.csv",
                            "alibaba/openb_pod_list_default.csv",
                            "alibaba/genai_lora_request_trace.csv",
                            "mooncake/conversation_trace.jsonl",
                            "sacct/xdmod_phillips.log",
                            "haproxy/nagiosplugin_haproxy.log",
                            "raycloudsim/25N50E_testset.csv"};
    for (int i = 0; i < COUNT_OF(traces); i++) {
        const char *path = test_data(text_of("data/%s", traces[i]));
        double usable = number_at(skedge_json("inspect %s", path), "usable_rows");
        const json_t *compared =
            skedge_json("compare pool --trace %s --policies shortest-queue,earliest-finish", path);
        assert_near(number_at(compared, "results.0.metrics.tasks.mean"), 0.4 * usable, 1);
        skedge_ok("run pool --trace %s --policy random --tasks first.csv", path);
        skedge_ok("run pool --trace first.csv --policy recorded --tasks second.csv");
        assert_int_equal(shell("cmp first.csv second.csv").code, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_task_on_a_large_clock_keeps_its_response),
        cmocka_unit_test(every_long_public_trace_can_be_compared_and_replayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
