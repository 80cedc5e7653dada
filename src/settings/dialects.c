#include "settings/dialects.h"

#include "settings/other_agents.h"

static const DialectRow rows[DIALECT_COUNT] = {
    [DIALECT_CLAUDE] = {.name = "Claude Code",
                        .paths = "*/.claude/settings*.json",
                        .find_layers = claude_find_layers,
                        .find_rules = claude_find_rules,
                        .find_elsewhere = claude_find_servers,
                        .joins_lists = true},
    [DIALECT_SRT] = {.name = "srt", .find_layers = srt_find_layers, .find_rules = srt_find_rules},
    [DIALECT_CODEX] = {.name = "Codex",
                       .paths = "*/.codex/*",
                       .find_layers = codex_find_layers,
                       .find_rules = codex_find_rules,
                       .find_elsewhere = codex_find_added_folders},
    [DIALECT_GEMINI] = {.name = "Gemini CLI",
                        .paths = "*/.gemini/*|*/gemini-cli/*",
                        .telltale_keys = "security tools general ui context",
                        .find_layers = gemini_find_layers,
                        .find_rules = gemini_find_rules,
                        .find_elsewhere = gemini_find_routes,
                        .has_comments = true},
    [DIALECT_COPILOT] = {.name = "Copilot CLI",
                         .paths = "*/.copilot/*|*/.github/copilot/*|*/github-copilot/*",
                         .find_layers = copilot_find_layers,
                         .find_rules = copilot_find_rules,
                         .find_elsewhere = copilot_find_routes,
                         .has_comments = true},
    [DIALECT_OPENCODE] = {.name = "OpenCode",
                          .paths = "*/opencode.json*|*/opencode/config.json",
                          .telltale_keys = "permission",
                          .find_layers = opencode_find_layers,
                          .find_elsewhere = opencode_find_rules,
                          .has_comments = true},
    [DIALECT_PI] = {.name = "pi",
                    .paths = "*/.pi/*",
                    .telltale_keys = "defaultProvider",
                    .find_layers = pi_find_layers},
    [DIALECT_CLINE] = {.name = "Cline", .paths = "*/.cline/*", .find_layers = cline_find_layers},
};

const DialectRow *dialect_row(Dialect dialect) { return &rows[dialect]; }

const char *dialect_name(Dialect dialect) { return rows[dialect].name; }
