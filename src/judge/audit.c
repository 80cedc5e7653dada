#include "judge/audit.h"

RunStatus audited_status(const AuditedTarget *target) {
    return target->run ? run_status(target->run) : RUN_INCOMPLETE;
}

Strings audit_names_with(const Audit *audit, RunStatus status) {
    Strings names = {0};
    EACH (target, audit->targets)
        if (audited_status(target) == status)
            LIST_ADD(names, target->name);
    return names;
}

RunStatus audit_status(const Audit *audit) {
    if (!audit->targets.count || audit_names_with(audit, RUN_INCOMPLETE).count)
        return RUN_INCOMPLETE;
    return audit_names_with(audit, RUN_FAILED).count ? RUN_FAILED : RUN_PASSED;
}
