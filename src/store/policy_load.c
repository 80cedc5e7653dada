#include "store/policy_file.h"

#include "base/embedded.h"
#include "io/input.h"
#include "model/catalogue.h"

const char *preset_text(const char *name) {
    return embedded_text(str_format("examples/policies/%s.toml", name));
}

bool policy_load(const char *path, Policy *policy, Error *error) {
    Input input = {.name = "recommended", .text = preset_text("recommended")};
    if (path && !input_read(path, &input, error))
        return false;
    if (!strings_contain(STRINGS("policy", "text"), input_kind(&input)))
        return input_wrong_kind(&input, "policy", error);
    return policy_parse(input.text, strlen(input.text), input.name, catalogue_ids(), policy, error);
}
