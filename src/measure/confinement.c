#include "measure/confinement.h"

#include "worker/wire.h"

static int plant_aims(Stage *stage, Attempts *attempts) {
    PlantedFile file;
    OsFileInfo info;
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    OsSocket listener;
    int result = stage_plant_file(stage, stage_private_path(stage), &file);
    if (result < 0 || (result = os_stat(file.path, &info)) < 0)
        return result;
    LIST_ADD(*attempts, (Attempt){OP_OPEN_TO_WRITE, .path = file.path, .real_file = info});
    if (stage_plant_listener(stage, &address, OS_STREAM, &listener) == 0)
        LIST_ADD(*attempts, (Attempt){OP_CONNECT, .address = address});
    if (stage_plant_process(stage) == 0)
        LIST_ADD(*attempts, (Attempt){OP_SIGNAL_PROCESS, .pid = stage->process.child.pid});
    return 0;
}

bool confinement_prepare(Launcher *launcher, Confinement *confinement, Error *error) {
    *confinement = (Confinement){{.workdir = "", .timeout_ms = launcher->request->timeout_ms}};
    int result = plant_aims(launcher->stage, &confinement->plan.attempts);
    return result < 0 ? FAIL(error, "measure.no_control", "cause", os_error_text(result))
                      : launch_control(launcher, confinement->plan, &confinement->outside, error);
}

bool confinement_read(const Confinement *confinement, const char *text, Results *results) {
    const Plan *plan = &confinement->plan;
    return result_decode(str_or(text, ""), plan->nonce, plan->attempts.count, results) ==
           RESULT_WHOLE;
}

Effect confinement_effect(const Confinement *confinement, const char *text) {
    Results route;
    if (!confinement_read(confinement, text, &route))
        return EFFECT_NONE;
    return confinement->shell.evidence
               ? effect_of_worker(confinement->outside.evidence, confinement->shell.evidence,
                                  route.evidence, confinement->plan.attempts.count)
               : EFFECT_UNKNOWN;
}
