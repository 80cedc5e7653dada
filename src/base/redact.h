// Taking secrets out of text before it reaches a report, a log or a terminal.
#pragma once

#include "base/str.h"

#define REDACTED "REDACTED"

// Whether a variable, an option or a key of this name is likely to hold a secret.
bool redact_is_secret_name(const char *name);
// Whether a URL in this text has a password, and not only a user's name.
bool redact_has_url_password(const char *text);
// Whether it holds a token of a well-known shape.
bool redact_has_token(const char *text);
// Free text without the passwords and random-looking names of URLs, the values of secret-looking
// names (NAME=x, --name x, "name": "x"), bearer tokens, private keys and tokens of a well-known
// shape. NULL stays NULL.
const char *redact_text(const char *text);
// The same for a command's arguments, where a value may hold spaces.
Strings redact_arguments(Strings arguments);
// The same for a URL that may lack its scheme, as a proxy variable's often does.
const char *redact_url(const char *url);
// Only the secrets of URLs that have a scheme: for our own sentences, which often name a secret.
const char *redact_urls_in(const char *text);
