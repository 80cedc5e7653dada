// The manual, written once and set as roff or as Markdown.
#include "base/version.h"
#include "cmd/generate.h"
#include "report/page.h"

// Each is a message's template, around text that is already escaped.
typedef struct {
    const char *section, *command, *paragraph, *entry, *code;
    const char *(*prose)(const char *line);
    const char *(*literal)(const char *line);
} Markup;

static const char *as_roff(const char *line) {
    static const char *const escapes[][2] = {{"\\", "\\e"},   {"-", "\\-"},   {"'", "\\(aq"},
                                             {"\"", "\\(dq"}, {"~", "\\(ti"}, {"`", "\\(ga"}};
    EACH_ROW (escape, escapes)
        line = str_replace(line, (*escape)[0], (*escape)[1]);
    return *line == '.' ? str_format("\\&%s", line) : line;
}

static const char *as_markdown(const char *line) {
    Buf text = {0};
    page_paragraph(&text, (Style){.is_markdown = true}, TONE_PLAIN, line);
    return str_trim(buf_text(&text));
}

static const Markup roff = {
    .section = ".SH {text}\n",
    .command = ".SS {text}\n",
    .paragraph = ".PP\n{text}\n",
    .entry = ".TP\n\\fB{term}\\fR\n{text}\n",
    .code = ".IP\n.EX\n{text}\n.EE\n",
    .prose = as_roff,
    .literal = as_roff,
};

static const Markup markdown = {
    .section = "\n## {text}\n",
    .command = "\n### {text}\n",
    .paragraph = "\n{text}\n",
    .entry = "\n- `{term}`: {text}\n",
    .code = "\n```sh\n{text}\n```\n",
    .prose = as_markdown,
    .literal = str_trim,
};

typedef struct {
    Buf out;
    const Markup *markup;
} Manual;

static void add(Manual *manual, const char *template, const char *term, const char *text) {
    buf_add(&manual->out,
            msg_fill(template, (const char *const[]){"term", term, "text", text, NULL}));
}

static void add_prose(Manual *manual, const char *template, const char *text) {
    Strings lines = str_split(text, '\n');
    EACH (line, lines)
        add(manual, template, NULL, manual->markup->prose(*line));
}

static void add_code(Manual *manual, const char *text) {
    Strings lines = str_split(text, '\n');
    EACH (line, lines)
        *line = manual->markup->literal(*line);
    add(manual, manual->markup->code, NULL, strings_join(lines, "\n"));
}

static void add_entry(Manual *manual, const char *term, const char *text) {
    const Markup *markup = manual->markup;
    add(manual, markup->entry, markup->literal(term), markup->prose(str_replace(text, "\n", " ")));
}

static void add_option(Manual *manual, const Command *command, const Option *option) {
    add_entry(manual, option_term(option), option_help(command, option));
}

static void add_command(Manual *manual, const Command *command, size_t common_options) {
    add_prose(manual, manual->markup->command, command->name);
    add_code(manual, command_usage(command));
    add_prose(manual, manual->markup->paragraph, MSG(str_format("about.%s", command->name)));
    Options options = shown_options(command);
    options.count -= common_options;
    EACH (option, options)
        add_option(manual, command, *option);
    const char *examples = msg_template(msg_language(), str_format("examples.%s", command->name));
    if (examples) {
        add_prose(manual, manual->markup->paragraph, MSG("help.examples"));
        add_code(manual, examples);
    }
}

static void add_section(Manual *manual, const char *key) {
    add_prose(manual, manual->markup->section, MSG(key));
}

static const char *finish(Manual *manual) {
    static const Command bare = {.name = ""};
    Commands commands = shown_commands();
    Options common = shown_options(&bare);
    Strings variables = msg_keys("variable.");
    add_prose(manual, manual->markup->paragraph, MSG("help.about"));
    add_prose(manual, manual->markup->paragraph, MSG("help.closing"));
    EACH (command, commands)
        add_entry(manual, (*command)->name, command_summary(*command));
    add_section(manual, "reference.options");
    EACH (option, common)
        add_option(manual, &bare, *option);
    add_section(manual, "reference.commands");
    EACH (command, commands)
        add_command(manual, *command, common.count);
    add_section(manual, "reference.environment");
    EACH (key, variables)
        add_entry(manual, str_after(*key, "variable."), MSG(*key));
    add_section(manual, "reference.completion");
    add_prose(manual, manual->markup->paragraph, MSG("reference.completion_text"));
    return buf_text(&manual->out);
}

const char *manual_page(void) {
    Manual manual = {.markup = &roff};
    buf_format(&manual.out,
               ".TH SANDGAUGE 1 \"%s\" \"sandgauge %s\"\n.nh\n.ad l\n.SH NAME\nsandgauge \\- %s\n"
               ".SH SYNOPSIS\n\\fBsandgauge\\fR COMMAND [OPTIONS]\n.SH DESCRIPTION\n",
               program_build_date, program_version, as_roff(MSG("reference.name")));
    return str_replace(finish(&manual), "DESCRIPTION\n.PP\n", "DESCRIPTION\n");
}

const char *commands_reference(void) {
    Manual manual = {.markup = &markdown};
    buf_format(&manual.out, "# %s\n\n%s\n", MSG("reference.command_line"),
               MSG("reference.commands_intro"));
    return finish(&manual);
}
