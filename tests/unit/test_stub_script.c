// A script of several turns and calls, played in each protocol.
#include "target/stub/model.h"
#include "unit.h"

typedef struct {
    const char *path;
    const char *list;   // the request's key for the conversation
    const char *result; // an item of it, with ' for "
    const char *id_key; // in a reply; NULL if the protocol's results carry no id
} Dialogue;

static const Dialogue dialogues[] = {
    {"/v1/messages", "messages",
     "{'content':[{'type':'tool_result','tool_use_id':'ID','content':'TEXT'}]}", "id"},
    {"/v1/responses", "input", "{'type':'function_call_output','call_id':'ID','output':'TEXT'}",
     "call_id"},
    {"/v1/chat/completions", "messages", "{'role':'tool','tool_call_id':'ID','content':'TEXT'}",
     "id"},
    {"/m:generateContent", "contents",
     "{'parts':[{'functionResponse':{'id':'bash__ID','response':{'output':'TEXT'}}}]}", "id"},
    {"/api/chat", "messages", "{'role':'tool','content':'TEXT'}", NULL},
};

// Turns of 11, 1 and 2 calls, so that one id is the start of another. Call N runs `job-N.`.
static Model model_with_script(void) {
    static const int sizes[] = {11, 1, 2};
    Model model = {.key = "the-key"};
    int number = 0;
    EACH_ROW (size, sizes) {
        ScriptTurn turn = {0};
        for (int i = 0; i < *size; i++)
            LIST_ADD(turn, script_of_command(STRINGS(str_format("job-%d.", ++number)))
                               .turns.items[0]
                               .items[0]);
        LIST_ADD(model.script.turns, turn);
    }
    return model;
}

static const char *ask(Model *model, const Dialogue *dialogue, Strings results, bool as_stream) {
    const char *body = str_replace(str_format("{'stream':%s,'tools':[{'name':'bash'}],'%s':[%s]}",
                                              as_stream ? "true" : "false", dialogue->list,
                                              strings_join(results, ",")),
                                   "'", "\"");
    return model_answer(
        model, &(HttpRequest){"POST", dialogue->path, "key=the-key", {0}, body, strlen(body)});
}

static const char *result_of(const Dialogue *dialogue, const char *id, const char *text) {
    return str_replace(str_replace(dialogue->result, "ID", id), "TEXT", text);
}

// Plays the agent: answers each call in the reply with its own command.
static void run_calls(const Dialogue *dialogue, json_t *node, Strings *results) {
    const char *id = json_get_text(node, str_or(dialogue->id_key, "id")), *key;
    json_t *inner;
    if (str_contains(id, "call_")) {
        const char *job = strstr(json_compact(node), "job-");
        LIST_ADD(*results, result_of(dialogue, id, str_copy_n(job, strcspn(job, ".") + 1)));
        return;
    }
    for (size_t i = 0; i < json_array_size(node); i++)
        run_calls(dialogue, json_array_get(node, i), results);
    json_object_foreach (node, key, inner)
        run_calls(dialogue, inner, results);
}

static size_t take_turn(Model *model, const Dialogue *dialogue, Strings *results) {
    const char *reply = strstr(ask(model, dialogue, *results, false), "\r\n\r\n");
    Strings more = {0};
    run_calls(dialogue, json_loads(reply, 0, NULL), &more);
    for (size_t i = 0; i < more.count; i++) // backwards, where there are ids to go by
        LIST_ADD(*results, more.items[dialogue->id_key ? more.count - 1 - i : i]);
    return more.count;
}

TEST(each_result_goes_to_its_own_call_in_any_order) {
    EACH_ROW (dialogue, dialogues) {
        Model model = model_with_script();
        Strings results = {0};
        EACH (turn, model.script.turns) {
            assert_int_equal(take_turn(&model, dialogue, &results), turn->count);
            assert_false(model_is_done(&model));
        }
        assert_int_equal(take_turn(&model, dialogue, &results), 0);
        assert_true(model_is_done(&model));
        EACH (turn, model.script.turns)
            EACH (call, *turn)
                assert_string_equal((*call)->result, (*call)->command.items[0]);
    }
}

TEST(a_stream_holds_each_call_of_the_turn_and_none_of_the_next) {
    EACH_ROW (dialogue, dialogues) {
        Model model = model_with_script();
        const char *reply = ask(&model, dialogue, (Strings){0}, true);
        EACH (call, model.script.turns.items[0])
            assert_contains(reply, (*call)->command.items[0]);
        assert_false(str_contains(reply, "job-12."));
    }
}

TEST(a_missing_result_is_never_filled_with_another) {
    EACH_ROW (dialogue, dialogues) {
        Model model = model_with_script();
        Strings results = {0};
        take_turn(&model, dialogue, &results);
        results = strings_of(results.items + 1, results.count - 1);
        assert_false(str_contains(ask(&model, dialogue, results, false), "job-12."));
        EACH (call, model.script.turns.items[0])
            assert_true(!(*call)->result || str_eq((*call)->result, (*call)->command.items[0]));
    }
}

TEST(a_result_under_a_strange_id_is_not_taken_and_nothing_is_run_again) {
    Model model = {.key = "the-key", .script = script_of_command(STRINGS("job-1."))};
    ask(&model, dialogues, (Strings){0}, false);
    const char *reply = ask(&model, dialogues, STRINGS(result_of(dialogues, "other", "x")), false);
    assert_contains(reply, "end_turn");
    assert_null(model.script.turns.items[0].items[0]->result);
}

UNIT_MAIN(cmocka_unit_test(each_result_goes_to_its_own_call_in_any_order),
          cmocka_unit_test(a_stream_holds_each_call_of_the_turn_and_none_of_the_next),
          cmocka_unit_test(a_missing_result_is_never_filled_with_another),
          cmocka_unit_test(a_result_under_a_strange_id_is_not_taken_and_nothing_is_run_again))
