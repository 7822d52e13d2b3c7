/* What a fault search does differently for real programs. It cannot copy their run at the point of
 * a fault, so it asks for a new run with that fault. It then plays the recording of that run, and
 * judges it like any other. */
#include "base/random.h"
#include "history/search/search_state.h"

static ProgramTrial *new_trial(FaultSearch *search, const ProgramTrial *like) {
    ProgramTrial *trial = arena_new(&search->arena, sizeof *trial);
    if (like) {
        trial->fault_count = like->fault_count;
        memcpy(trial->points, like->points, sizeof trial->points);
        memcpy(trial->faults, like->faults, sizeof trial->faults);
    }
    array_push(&search->programs.trials, trial);
    return trial;
}

/* The run with no added fault is always made twice, to see whether the program does the same. */
void search_programs_begin(FaultSearch *search) {
    ProgramSearch *programs = &search->programs;
    programs->no_inputs.clients = search->plan.programs;
    programs->plain = new_trial(search, NULL);
    programs->plain_again = new_trial(search, NULL);
    programs->plain->patient = programs->plain_again->patient = true;
}

void search_programs_free(FaultSearch *search) {
    ARRAY_EACH (ProgramTrial *, trial, &search->programs.trials) {
        program_trial_clear(*trial);
    }
    array_free(&search->programs.trials);
}

/* The search waits for a repeat, so that goes first. */
ProgramTrial *search_wanted_trial(FaultSearch *search) {
    ProgramSearch *programs = &search->programs;
    const SearchRun *run = &search->runs[search->depth];
    if (search->results.done) {
        return NULL;
    }
    if (run->repeat && run->repeat->state == TRIAL_WANTED) {
        return run->repeat;
    }
    for (; programs->started < programs->trials.count; programs->started++) {
        if (programs->trials.items[programs->started]->state == TRIAL_WANTED) {
            return programs->trials.items[programs->started];
        }
    }
    return NULL;
}

double search_programs_progress(const FaultSearch *search) {
    uint32_t over = 0;
    ARRAY_EACH (ProgramTrial *const, trial, &search->programs.trials) {
        over += program_trial_is_over(*trial);
    }
    return search->pass == 0 ? 0 : (double)over / search->programs.trials.count;
}

/* Placing faults */

static bool is_effect_call(const EventRecord *lead) {
    return (lead->kind == RECORD_PROGRAM && lead->program.action == PROGRAM_CALLED) ||
           (lead->kind == RECORD_STEP && lead->step.step->kind == STEP_EFFECT &&
            !lead->step.step->effect.from_ledger);
}

static bool reaches_program(const EventRecord *lead) {
    return lead->kind == RECORD_CLIENT_RECEIVED ||
           (lead->kind == RECORD_PROGRAM && (lead->program.action == PROGRAM_CALL_SUCCEEDED ||
                                             lead->program.action == PROGRAM_CALL_FAILED));
}

/* Returns the input that follows that event with no time between, or NULL. */
static const Input *input_right_after(const World *world, EventNumber event) {
    ARRAY_EACH (const Input, input, &world_scenario(world)->inputs->inputs) {
        if (input->after_event == event && input->at_us == world_now_us(world)) {
            return input;
        }
    }
    return NULL;
}

static bool finds_something(const World *world, const Fault *fault, uint32_t index) {
    World *copy = world_copy(world);
    world_add_fault(copy, fault);
    world_step(copy, NULL);
    const bool found = !world_fault_missed(copy, index);
    world_free(copy);
    return found;
}

static void ask_for_trial(FaultSearch *search, SearchRun *run, FaultPlacement placement,
                          FaultPoint point) {
    const Fault fault = search_fault_after(search, placement, world_events(run->world));
    if (!finds_something(run->world, &fault,
                         search->results.scenario->faults.count + search->depth)) {
        return;
    }
    if (search->programs.trials.count >= SEARCH_MAX_PROGRAM_RUNS) {
        search->results.out_of_budget = true;
        return;
    }
    ProgramTrial *trial = placement.trial = new_trial(search, run->trial);
    trial->points[trial->fault_count] = point;
    trial->faults[trial->fault_count++] = fault;
    array_push(&run->waiting, placement);
}

static uint32_t count_signature(const SearchRun *run, uint64_t signature) {
    uint32_t count = 0;
    ARRAY_EACH (const uint64_t, earlier, &run->signatures) {
        count += *earlier == signature;
    }
    return count;
}

/* What an event is to the search. Points that leave everything in the same state count once: after
 * one frame is also before the next, unless the program does something between them. */
typedef struct {
    FaultPoint point;
    bool of_program; /* faults on the program are placed here */
    bool of_others;  /* and those on the broker and on scripted clients */
    bool fails_call; /* an effect call waits for its answer */
    bool sends_work; /* so the program may also crash just before it */
} EventPoint;

static EventPoint classify_event(const FaultSearch *search, const SearchRun *run) {
    const Scenario *scenario = world_scenario(run->world);
    const EventRecord *lead = search->records.items;
    const EventRecord *sent = records_find_program_frame(scenario, &search->records);
    const bool is_work = records_find_work(scenario, &search->records) != NULL;
    const uint64_t signature = *array_last(&run->signatures);
    EventPoint found = {.point = {signature, count_signature(run, signature), POINT_AFTER_EVENT,
                                  sent ? sent->frame.method : METHOD_COUNT}};
    if (!client_is_external(scenario, lead->client)) {
        found.of_others = is_work || id_valid(lead->client);
        found.of_program = is_work && lead->kind == RECORD_BROKER_RECEIVED;
    } else if (!is_work) {
        found.of_program = sent && found.point.occurrence == 1 && !id_valid(sent->message);
    } else if (reaches_program(lead)) {
        found.point.timing = POINT_AFTER_REACTION;
        found.of_program = found.of_others =
            !input_right_after(run->world, world_events(run->world));
    } else {
        found.fails_call = is_effect_call(lead);
        found.sends_work = sent != NULL;
        found.of_program = found.of_others =
            sent || found.fails_call || lead->kind == RECORD_BROKER_RECEIVED;
    }
    return found;
}

void search_programs_note_event(FaultSearch *search, SearchRun *run, bool places_faults) {
    const Scenario *scenario = world_scenario(run->world);
    array_push(&run->signatures, event_signature(scenario, &search->records));
    if (!places_faults || search->records.count == 0) {
        return;
    }
    const EventPoint event = classify_event(search, run);
    FaultPlacements placements = {0};
    search_list_placements(search, &placements);
    ARRAY_EACH (const FaultPlacement, placement, &placements) {
        const FaultKind kind = search->results.kinds.items[placement->kind].kind;
        const bool on_program = client_is_external(scenario, placement->client);
        if (on_program && kind == FAULT_CRASH && event.sends_work) {
            FaultPoint before = event.point;
            before.timing = POINT_BEFORE_FRAME;
            ask_for_trial(search, run, *placement, before);
        }
        if (!on_program                  ? event.of_others
            : kind == FAULT_KILL_HANDLER ? event.fails_call
                                         : event.of_program) {
            ask_for_trial(search, run, *placement, event.point);
        }
    }
    array_free(&placements);
}

/* Taking the result */

/* A hash of what the program did with each message, in order. Different messages may mix. */
static uint64_t behaviour_of(FaultSearch *search, const ProgramTrial *trial) {
    const Scenario *scenario = live_run_scenario(trial->run);
    World *world = world_new(scenario, search->contents);
    ARRAY(uint64_t) by_message = {0};
    EventRecords records = {0};
    uint64_t sum = 0;
    for (; world_step(world, &records); records.count = 0) {
        const EventRecord *work = records_find_work(scenario, &records);
        if (work && client_is_external(scenario, records.items->client) &&
            (work->kind == RECORD_STEP || work->kind == RECORD_CLIENT_SENT)) {
            if (work->message.index >= by_message.count) {
                array_resize(&by_message, work->message.index + 1);
            }
            uint64_t *hash = &by_message.items[work->message.index];
            sum -= *hash;
            *hash = hash_mix(*hash, event_signature(scenario, &records));
            sum += *hash;
        }
    }
    array_free(&records);
    array_free(&by_message);
    world_free(world);
    return sum;
}

static void stop_for_error(FaultSearch *search, const ProgramTrial *trial) {
    search->results.limit = problems_first(&trial->problems);
    search->results.stopped_by = trial;
    search_finish(search);
}

static bool has_result(FaultSearch *search, const ProgramTrial *trial) {
    if (trial->state == TRIAL_ERROR) {
        stop_for_error(search, trial);
    }
    return trial->state == TRIAL_QUIET || trial->state == TRIAL_ENDLESS;
}

ProgramLoad search_programs_load(FaultSearch *search, SearchRun *run) {
    ProgramSearch *programs = &search->programs;
    const ProgramTrial *trial = run->trial;
    if (!has_result(search, trial) ||
        (search->pass == 0 && !has_result(search, programs->plain_again))) {
        return LOAD_WAITS;
    }
    if (trial->placed < trial->fault_count) {
        programs->varied++;
        return LOAD_SKIPS;
    }
    if (search->pass == 0 && trial->state == TRIAL_QUIET) {
        programs->varied +=
            behaviour_of(search, trial) != behaviour_of(search, programs->plain_again);
    }
    run->world = world_new(live_run_scenario(trial->run), search->contents);
    run->signatures.count = 0;
    run->last_event = 0;
    run->repeat = search->pass == 0 ? programs->plain_again : NULL;
    run->not_repeated = false;
    for (uint32_t i = 0; i < trial->fault_count; i++) {
        search->faults[i] = trial->faults[i];
        world_add_fault(run->world, &trial->faults[i]);
    }
    return LOAD_READY;
}

/* Whether the report would show this run, or a harm that it would not show otherwise. */
static bool shows_something_new(const RunCounts *counts, const Trial *trial) {
    bool is_new = counts->failing == 0 || trial_is_clearer(trial, &counts->shortest);
    for (Harm harm = 0; harm < HARM_COUNT; harm++) {
        is_new |= trial->harms[harm] && counts->by_harm[harm] == 0;
    }
    return is_new;
}

bool search_programs_confirm(FaultSearch *search, SearchRun *run) {
    const Trial first = search_judge(search, run, run->world, run->trial->state == TRIAL_QUIET);
    const RunCounts *counts = search->depth == 0   ? &search->plain
                              : search->depth == 1 ? &search->by_kind[run->placement.kind]
                                                   : &search->pairs;
    if (first.verdict != VERDICT_FAILS || !shows_something_new(counts, &first)) {
        return true;
    }
    if (!run->repeat) {
        run->repeat = new_trial(search, run->trial);
        run->repeat->patient = true;
    }
    if (!has_result(search, run->repeat)) {
        return false;
    }
    const Trial second = search_judge(search, run, live_run_world(run->repeat->run),
                                      run->repeat->state == TRIAL_QUIET);
    run->not_repeated = (first.unmet & second.unmet) == 0;
    search->programs.varied += run->not_repeated;
    return true;
}

static bool publishes_without_id(const InputLog *log, const Scenario *scenario) {
    bool found = false;
    ARRAY_EACH (const Input, input, &log->inputs) {
        found |= input->content && message_is_work(scenario, input->message) &&
                 !content_property(input->content, PROPERTY_MESSAGE_ID);
    }
    return found;
}

static bool has_ledger_lines(const InputLog *log) {
    return log->inputs.count > 0 && array_last(&log->inputs)->kind == INPUT_LEDGER_LINE;
}

void search_programs_list_gaps(FaultSearch *search) {
    const char *name = search->plan.programs.name;
    const Scenario *plain = live_run_scenario(search->programs.plain->run);
    if (search->programs.varied > 0) {
        array_push(&search->gaps, (CoverageGap){GAP_VARIES, name, NULL});
    }
    if (publishes_without_id(plain->inputs, plain)) {
        array_push(&search->gaps, (CoverageGap){GAP_NO_MESSAGE_ID, name, NULL});
    }
    if (has_ledger_lines(plain->inputs)) {
        array_push(&search->gaps, (CoverageGap){GAP_LEDGER, name, NULL});
    }
    array_push(&search->gaps, (CoverageGap){GAP_OTHER_FRAMES, name, NULL});
}
