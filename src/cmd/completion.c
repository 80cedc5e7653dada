// Completion scripts for bash, zsh and fish. They hold every word, so they never start the program.
#include "cmd/generate.h"
#include "model/catalogue.h"
#include "target/target.h"

typedef enum { OFFER_WORDS, OFFER_FILES, OFFER_FOLDERS } OfferKind;
typedef struct {
    OfferKind kind;
    const char *words; // separated by spaces; empty for free text
} Offer;

static Strings words_for(const Option *option) {
    Strings words = option_choices(option);
    if (str_eq(option->value, "ID") || str_eq(option->value, "CHECKS"))
        words = catalogue_ids();
    if (str_eq(option->value, "CHECKS"))
        for (Category category = 0; category < CATEGORY_COUNT; category++)
            LIST_ADD(words, category_name(category));
    Targets targets = all_targets();
    if (str_starts(option->name, "target"))
        EACH (target, targets)
            LIST_ADD(words, (*target)->name);
    return words;
}

static Offer offer_for(const Option *option) {
    if (strings_contain(STRINGS("FILE", "PATH", "OLD NEW"), option->value))
        return (Offer){OFFER_FILES, ""};
    return (Offer){str_eq(option->value, "DIR") ? OFFER_FOLDERS : OFFER_WORDS,
                   strings_join(words_for(option), " ")};
}

// An operand in lower case stands for itself.
static Offer offer_for_operands(const Command *command) {
    const char *operands = str_or(command->operands, "");
    return str_eq(operands, str_lower(operands)) ? (Offer){OFFER_WORDS, operands}
                                                 : offer_for(&(Option){"", operands});
}

// The first sentence, without what stands in brackets after it.
static const char *briefly(const char *help) {
    static const char *const ends[] = {". ", " (", "\n"};
    EACH_ROW (end, ends)
        if (str_contains(help, *end))
            help = str_copy_n(help, (size_t)(strstr(help, *end) - help));
    return str_copy_n(help, strlen(help) - str_ends(help, "."));
}

static void add_bash_case(Buf *out, const char *pattern, Offer offer) {
    static const char *const actions[] = {"words='%s'", "kind=file", "kind=directory"};
    buf_format(out, "    %s) %s ;;\n", pattern,
               str_replace(actions[offer.kind], "%s", offer.words));
}

static void add_bash_command(Buf *out, const Command *command) {
    Options options = shown_options(command);
    Strings names = {0};
    EACH (option, options) {
        const char *name = str_format("--%s", (*option)->name),
                   *key = str_format("%s:%s", command->name, name);
        LIST_ADD(names, name);
        if ((*option)->flags & OPTION_VALUE_OPTIONAL)
            add_bash_case(out, str_format("%s=", key), offer_for(*option));
        else if ((*option)->value)
            add_bash_case(out, str_format("%s | %s=", key, key), offer_for(*option));
    }
    add_bash_case(out, str_format("%s:-", command->name),
                  (Offer){OFFER_WORDS, strings_join(names, " ")});
    add_bash_case(out, str_format("%s:*", command->name), offer_for_operands(command));
}

const char *bash_completion(void) {
    Buf out = {0};
    Commands commands = shown_commands();
    Strings names = {0};
    buf_add(&out, "_sandgauge() {\n"
                  "  local word=$2 before=$3 words='' kind='' match\n"
                  "  if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then\n"
                  "    word='' before=${COMP_WORDS[COMP_CWORD - 1]}=\n"
                  "  elif [[ $before == = ]]; then\n"
                  "    before=${COMP_WORDS[COMP_CWORD - 2]}=\n"
                  "  fi\n"
                  "  [[ $word != -* ]] || before=-\n"
                  "  case ${COMP_WORDS[1]}:$before in\n");
    EACH (command, commands) {
        LIST_ADD(names, (*command)->name);
        add_bash_command(&out, *command);
    }
    buf_format(&out,
               "  esac\n"
               "  ((COMP_CWORD > 1)) || kind='' words='%s --help --version'\n"
               "  COMPREPLY=()\n"
               "  [[ ! $kind ]] || compopt -o filenames 2>/dev/null\n"
               "  while IFS= read -r match; do COMPREPLY+=(\"$match\"); done < <(\n"
               "    if [[ $kind ]]; then compgen -A \"$kind\" -- \"$word\"; else\n"
               "      compgen -P \"${word%%\"${word##*,}\"}\" -W \"$words\" -- \"${word##*,}\"\n"
               "    fi)\n"
               "}\n"
               "complete -F _sandgauge sandgauge\n",
               strings_join(names, " "));
    return buf_text(&out);
}

static const char *zsh_text(const char *help) {
    static const char *const escapes[][2] = {
        {"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}, {"'", "'\\''"}};
    help = briefly(help);
    EACH_ROW (escape, escapes)
        help = str_replace(help, (*escape)[0], (*escape)[1]);
    return help;
}

static const char *zsh_action(Offer offer, bool is_list) {
    if (offer.kind != OFFER_WORDS)
        return offer.kind == OFFER_FILES ? "_files" : "_files -/";
    if (!*offer.words)
        return " ";
    return str_format(is_list ? "_sequence compadd - %s" : "(%s)", offer.words);
}

static void add_zsh_command(Buf *out, const Command *command) {
    Options options = shown_options(command);
    buf_format(out, "  %s) _arguments", command->name);
    EACH (each, options) {
        const Option *option = *each;
        bool repeats = option->flags & OPTION_REPEATS,
             is_optional = option->flags & OPTION_VALUE_OPTIONAL;
        buf_format(out, " \\\n    '%s--%s%s%s[%s]", repeats ? "*" : "", option->name,
                   option->value ? "=" : "", is_optional ? "-" : "",
                   zsh_text(option_help(command, option)));
        if (option->value)
            buf_format(out, "%s:%s:%s", is_optional ? ":" : "", zsh_text(option->value),
                       zsh_action(offer_for(option), repeats));
        buf_add_char(out, '\'');
    }
    if (command->operands)
        buf_format(out, " \\\n    '*:%s:%s'", zsh_text(command->operands),
                   zsh_action(offer_for_operands(command), false));
    buf_add(out, " ;;\n");
}

const char *zsh_completion(void) {
    Buf out = {0};
    Commands commands = shown_commands();
    buf_add(&out, "#compdef sandgauge\n\nif ((CURRENT == 2)); then\n  local -a names=(\n");
    EACH (command, commands)
        buf_format(&out, "    '%s:%s'\n", (*command)->name, zsh_text(command_summary(*command)));
    buf_add(&out, "  )\n  _describe command names\n  return\nfi\n"
                  "shift words\n((CURRENT--))\ncase $words[1] in\n");
    EACH (command, commands)
        add_zsh_command(&out, *command);
    buf_add(&out, "esac\n");
    return buf_text(&out);
}

static const char *fish_text(const char *help) {
    return str_replace(str_replace(briefly(help), "\\", "\\\\"), "'", "\\'");
}

static const char *fish_action(Offer offer) {
    if (offer.kind == OFFER_FILES)
        return "-F";
    return str_format("-f -a '%s'",
                      offer.kind == OFFER_FOLDERS ? "(__fish_complete_directories)" : offer.words);
}

static void add_fish_command(Buf *out, const Command *command) {
    const char *start = str_format("complete -c sandgauge -n '__sandgauge_is %s'", command->name);
    buf_format(out, "complete -c sandgauge -n __fish_use_subcommand -f -a %s -d '%s'\n%s %s\n",
               command->name, fish_text(command_summary(command)), start,
               fish_action(offer_for_operands(command)));
    Options options = shown_options(command);
    EACH (option, options) {
        buf_format(out, "%s -l %s -d '%s'", start, (*option)->name,
                   fish_text(option_help(command, *option)));
        if ((*option)->value)
            buf_format(out, "%s %s", (*option)->flags & OPTION_VALUE_OPTIONAL ? "" : " -r",
                       fish_action(offer_for(*option)));
        buf_add_char(out, '\n');
    }
}

const char *fish_completion(void) {
    Buf out = {0};
    Commands commands = shown_commands();
    buf_add(&out, "function __sandgauge_is\n  set -l words (commandline -opc)\n"
                  "  test \"$words[2]\" = $argv[1]\nend\n");
    EACH (command, commands)
        add_fish_command(&out, *command);
    return buf_text(&out);
}
