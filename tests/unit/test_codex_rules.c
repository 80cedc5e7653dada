// What is read from Codex's .rules files.
#include "settings/codex_rules.h"
#include "unit.h"

// "LINE EFFECT COMMAND" for each rule.
static const char *read_from(const char *text) {
    Settings settings = {.dialect = DIALECT_CODEX};
    Strings found = {0};
    LIST_ADD(settings.files, (SettingsFile){"a.rules", text});
    codex_parse_rules(settings.files.items);
    codex_find_routes(&(Reader){&settings});
    EACH (rule, settings.commands)
        LIST_ADD(found, str_format("%d %s %s", rule->line_number,
                                   rule->effect == COMMAND_DENIED ? "deny" : "allow",
                                   str_or(rule->line, "?")));
    return strings_join(found, "; ");
}

TEST(rules_that_are_spelled_out_give_their_commands) {
    static const char *const cases[][2] = {
        {"prefix_rule(pattern=[\"git\", \"push\"], decision=\"forbidden\")", "1 deny git push *"},
        {"prefix_rule(['ls'])\nprefix_rule(['rm'], 'forbidden')", "1 allow ls *; 2 deny rm *"},
        {"prefix_rule(['ls'], decision='prompt')", ""},
        {"\r\nprefix_rule (\r\n match = [['a', ')']], # x, )\r\n pattern = ['a',\r\n],\r\n)",
         "2 allow a *"},
        {"prefix_rule([['a', 'b'], 'c', ['d', 'e']])",
         "1 allow a c d *; 1 allow a c e *; 1 allow b c d *; 1 allow b c e *"},
        {"prefix_rule(['a', \"b \\\"c\\\"\", r'\\d', '''e\"'''])",
         "1 allow a 'b \"c\"' '\\d' 'e\"' *"},
        {"# prefix_rule(['a'])\n'''\nprefix_rule(['b'])'''\nmy_prefix_rule(['c'])", ""},
    };
    EACH_ROW (row, cases)
        assert_string_equal(read_from((*row)[0]), (*row)[1]);
}

TEST(a_rule_that_is_computed_is_kept_as_one_that_cannot_be_tried) {
    static const char *const cases[][2] = {
        {"prefix_rule(pattern=GIT)", "1 allow ?"},
        {"prefix_rule(['a'] + more, 'forbidden')", "1 deny ?"},
        {"prefix_rule([f'{a}'])", "1 allow ?"},
        {"prefix_rule(['\\x41'])", "1 allow ?"},
        {"prefix_rule(['a', '*'])", "1 allow ?"},
        {"prefix_rule(['a'], 'prompt' if b else 'allow')", "1 allow ?; 1 deny ?"},
        {"prefix_rule(['a'], **more)", "1 allow ?; 1 deny ?"},
        {"rule = prefix_rule\nrule(['a'])", "1 allow ?; 1 deny ?"},
        {"x = f\"{prefix_rule(['a'])}\"", "1 allow ?; 1 deny ?"},
        {"prefix_rule(['a", "1 allow ?"},
    };
    EACH_ROW (row, cases)
        assert_string_equal(read_from((*row)[0]), (*row)[1]);
}

UNIT_MAIN(cmocka_unit_test(rules_that_are_spelled_out_give_their_commands),
          cmocka_unit_test(a_rule_that_is_computed_is_kept_as_one_that_cannot_be_tried))
