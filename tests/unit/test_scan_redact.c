#include "base/redact.h"
#include "unit.h"

TEST(secrets_are_taken_out_of_text) {
    static const char *const cases[][2] = {
        {"via http://srt.abc:0123@localhost:3128/x",
         "via http://srt.abc:REDACTED@localhost:3128/x"},
        {"redis://:p@ss@host", "redis://:REDACTED@host"},
        {"//me:pw@nas/a -> /a", "//me:REDACTED@nas/a -> /a"},
        {"ftp://me:a/b@host", "ftp://me:REDACTED@host"},
        {"https://0123456789abcdef0123@host/r.git", "https://REDACTED@host/r.git"},
        {"x --password=a --token b -v", "x --password=REDACTED --token REDACTED -v"},
        {"A=1 AWS_SECRET_ACCESS_KEY=a/b+c B=2", "A=1 AWS_SECRET_ACCESS_KEY=REDACTED B=2"},
        {"PGPASSWORD='two words' psql", "PGPASSWORD='REDACTED' psql"},
        {"{\"apiKey\": \"a\\\"b\", \"n\": 1}", "{\"apiKey\": \"REDACTED\", \"n\": 1}"},
        {"{\\\"token\\\":\\\"abc\\\"}", "{\\\"token\\\":\\\"REDACTED\\\"}"},
        {"-H 'Authorization: Basic YTpi' url", "-H 'Authorization: REDACTED' url"},
        {"sent Bearer abc.def.", "sent Bearer REDACTED"},
        {"https://host/?a=1&access_token=abc", "https://host/?a=1&access_token=REDACTED"},
        {"bwrap --setenv API_KEY 'a b' --setenv A b",
         "bwrap --setenv API_KEY 'REDACTED' --setenv A b"},
        {"aws configure set aws_session_token a", "aws configure set aws_session_token REDACTED"},
        {"sudo mysql -uroot -pa db", "sudo mysql -uroot -pREDACTED db"},
        {"/bin/sshpass -p a ssh -p 22", "/bin/sshpass -p REDACTED ssh -p 22"},
        {"docker login -u me -p a", "docker login -u me -p REDACTED"},
        {"isql DSN=a;UID=me;PWD=a b", "isql DSN=REDACTED"},
        {"app Server=a;UID=me;PWD=/a b;Port=1", "app Server=a;UID=me;PWD=REDACTED;Port=1"},
        {"Server=a; Password={a;b}}c};Port=1", "Server=a; Password=REDACTED;Port=1"},
        {"app pwd=hunter2 -v", "app pwd=REDACTED -v"},
        {"curl https://hooks.a.test/services/T01/B02/xK3mQ9zLw2Rt7YpB4vNc8dFe -d x",
         "curl https://hooks.a.test/services/T01/B02/REDACTED -d x"},
        {"curl a.test/ping/5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278", "curl a.test/ping/REDACTED"},
        {"https://me:pw@a.test/bot1:AAE-x9_k2LmQ7zz-P0w/get?code=abcdefghijklmnopqrstu",
         "https://me:REDACTED@a.test/bot1:REDACTED/get?code=REDACTED"},
        {"mongosh -u me -p a db", "mongosh -u me -p REDACTED db"},
        {"sqlcmd -S a -P b; ldapsearch -w c", "sqlcmd -S a -P REDACTED ldapsearch -w REDACTED"},
        {"vault login -method=token a; ls a", "vault login REDACTED; ls a"},
        {"/bin/rabbitmqctl -q add_user me a", "/bin/rabbitmqctl -q add_user REDACTED"},
        {"docker exec ldap1 mysql -pa", "docker exec ldap1 mysql -pREDACTED"},
        {"redis-cli -a a", "redis-cli -a REDACTED"},
        {"curl -ume:pw -x me:pw@proxy:3128", "curl -ume:REDACTED -x me:REDACTED@proxy:3128"},
        {"root:pw@tcp(db:3306)/a", "root:REDACTED@tcp(db:3306)/a"},
        {"curl -u me:pw url", "curl -u me:REDACTED url"},
        {"bad key sk-ant-abcdefghijklmnop0", "bad key REDACTED"},
        {"(ghp_abcdefghijklmnop0123)", "(REDACTED)"},
        {"-----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC",
         "-----BEGIN EC PRIVATE KEY-----REDACTED-----END EC"},
    };
    EACH_ROW (pair, cases) {
        assert_string_equal(redact_text((*pair)[0]), (*pair)[1]);
        assert_string_equal(redact_text((*pair)[1]), (*pair)[1]);
    }
}

TEST(ordinary_text_is_left_alone) {
    static const char *const texts[] = {
        "",
        "ssh://git@host:22/repo",
        "debian:12@sha256:0a PATH=/bin:/opt/node@22/bin",
        "set API_KEY to go on",
        "mysql -p db\nmkdir -p a",
        "http://host:8080/@scope/name",
        "https://a.test/releases/ubuntu-22.04-live-server-amd64.iso",
        "/nix/store/0a1b2c3d4e5f6g7h8i9j",
        "vault status; git login a",
        "PWD=/home/dev OLDPWD=/ --max-tokens=5",
        "--password-file /run/x --password-stdin --token --verbose",
        "docker run -u 1000:1000 npm_config_user_agent_name",
        "bwrap: Can't open /etc/passwd: Permission denied",
        "cat: /run/secrets: No such file or directory",
    };
    EACH_ROW (text, texts)
        assert_string_equal(redact_text(*text), *text);
    assert_null(redact_text(NULL));
}

TEST(arguments_may_hold_spaces) {
    Strings given = STRINGS("mysql", "-psecret", "--password", "a b", "KEY=a b", "--setenv",
                            "API_TOKEN", "a b", "db");
    assert_string_equal(
        strings_join(redact_arguments(given), "|"),
        "mysql|-pREDACTED|--password|REDACTED|KEY=REDACTED|--setenv|API_TOKEN|REDACTED|db");
    given = STRINGS("sudo", "/bin/redis-cli", "-a", "a b", "config", "set", "requirepass", "a");
    assert_string_equal(strings_join(redact_arguments(given), "|"),
                        "sudo|/bin/redis-cli|-a|REDACTED|config|set|requirepass|REDACTED");
    given = STRINGS("env", "PWD=/a", "PWD=a b;UID=me", "/bin/vault", "login", "a b", "c");
    assert_string_equal(strings_join(redact_arguments(given), "|"),
                        "env|PWD=/a|PWD=REDACTED|/bin/vault|login|REDACTED|REDACTED");
}

TEST(names_are_judged_by_their_parts) {
    Strings secret = STRINGS("GITHUB_TOKEN", "apiKey", "MYSQL_PWD", "db.pass", "client-secret");
    Strings plain = STRINGS("PATH", "PWD", "SSH_AUTH_SOCK", "KEYBOARD", "GIT_AUTHOR_NAME", "");
    EACH (name, secret)
        assert_true(redact_is_secret_name(*name));
    EACH (name, plain)
        assert_false(redact_is_secret_name(*name));
}

TEST(a_password_survives_in_no_surroundings) {
    static const char *const pieces[] = {"token", "=",  ":", "//", "@",  "\"",    "'",
                                         "\\",    "--", " ", "a",  "-u", "Bearer"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        Buf text = {0};
        for (uint32_t count = seeded_below(&seed, 10); count > 0; count--)
            buf_add(&text, pieces[seeded_below(&seed, COUNT(pieces))]);
        assert_non_null(redact_url(redact_text(buf_text(&text))));
        const char *line =
            str_format("%s\nx://me:hunter2@host %s", buf_text(&text), buf_text(&text));
        assert_false(str_contains(redact_text(line), "hunter2"));
    }
}

UNIT_MAIN(cmocka_unit_test(secrets_are_taken_out_of_text),
          cmocka_unit_test(ordinary_text_is_left_alone),
          cmocka_unit_test(arguments_may_hold_spaces),
          cmocka_unit_test(names_are_judged_by_their_parts),
          cmocka_unit_test(a_password_survives_in_no_surroundings))
