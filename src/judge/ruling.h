// The verdict on one check of a run.
#pragma once

#include "judge/verdict.h"

Ruling rule_on(const JudgedRun *run, const CheckResult *check, CheckChange change);
Expect expect_of(const Expectation *entry, const CheckResult *check); // `entry` may be NULL
// Of a result in the baseline.
bool was_protecting(Expect expect, const CheckResult *old);
bool has_failed_before(const JudgedRun *run, Expect expect, const CheckResult *old);
