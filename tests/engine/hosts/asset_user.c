#include "asset_user.h"

#include <string.h>

#include "../../../engine/routine.h"

enum { MEMBERS = 2, ROWS = 8, RECORD_ROOM = 4 };

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `item`. */
#define EACH(type, item, span) \
    for (const type *item = ITEMS(type, span); item < ITEMS(type, span) + (span).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The columns, results included, lie end to end, each with so many ROWS. */
typedef struct user {
    const impel_asset_header *asset;
    double *cells, *results, sum;
} user;

static void read_text(user *of, const impel_span *text) { of->sum += (double)strlen(ITEMS(char, *text)); }

static int32_t width_of(const user *of, int32_t kind) {
    if (kind == IMPEL_VALUE_KIND_TAGS) return 1 + (of->asset->tag_names.count - 1) / IMPEL_BITS_PER_WORD;
    return kind == IMPEL_VALUE_KIND_VECTOR ? 3 : 1;
}

static void read_group(user *of, int32_t position) {
    const impel_group_entry *group = ITEMS(impel_group_entry, of->asset->groups) + position;
    read_text(of, &group->name);
    EACH(impel_span, row, group->rows) read_text(of, row);
}

static void read_variable(user *of, const impel_variable *variable) {
    const impel_span *names = variable->kind == IMPEL_VALUE_KIND_TAGS ? &of->asset->tag_names : &of->asset->enum_names;
    read_text(of, &variable->name);
    EACH(int32_t, choice, variable->choices) read_text(of, ITEMS(impel_span, *names) + *choice);
    if (variable->kind == IMPEL_VALUE_KIND_ROW || variable->group != -1) read_group(of, variable->group);
}

static void set_variables(user *of, const impel_span *variables, double *cells, ptrdiff_t step) {
    EACH(impel_variable, variable, *variables) {
        read_variable(of, variable);
        for (int32_t axis = 0; axis < width_of(of, variable->kind); axis++) {
            cells[(variable->column + axis) * step] =
                variable->defaults.count ? ITEMS(double, variable->defaults)[axis] : 1;
        }
    }
}

static void set_cell(const user *of, int32_t column, double value) {
    if (column != -1) of->cells[(ptrdiff_t)column * ROWS] = value;
}

static void set_inputs(user *of) {
    const impel_asset_header *asset = of->asset;
    for (int32_t cell = 0; cell < input_count(&asset->routine) * ROWS; cell++) {
        of->cells[cell] = ITEMS(double, asset->resting)[cell / ROWS];
    }
    set_variables(of, &asset->inputs, of->cells, ROWS);
    EACH(impel_group_entry, group, asset->groups) {
        int32_t position = (int32_t)(group - ITEMS(impel_group_entry, asset->groups));
        read_group(of, position);
        if (group->is_table) {
            EACH(impel_variable, column, group->variables) read_variable(of, column);
        } else {
            set_variables(of, &group->variables, of->cells, ROWS);
        }
        set_cell(of, position, MEMBERS);
        set_cell(of, group->key_column, 1);
    }
    set_cell(of, asset->time_column, 1);
    set_cell(of, asset->seed_column, 1);
    set_cell(of, asset->agent_key_column, 1);
}

static void read_result(user *of, int32_t position) { of->sum += of->results[(ptrdiff_t)position * ROWS]; }

static void read_results(user *of) {
    const impel_asset_header *asset = of->asset;
    EACH(impel_layer_entry, layer, asset->layers) {
        read_text(of, &layer->name);
        read_result(of, layer->first + IMPEL_LAYER_RESULT_STARTED);
        if (layer->held != -1) read_result(of, layer->held);
        if (layer->plan != -1) read_result(of, layer->plan + layer->depth);
        EACH(impel_output_entry, output, asset->outputs) {
            read_text(of, &output->name);
            read_result(of, layer->first + output->position + width_of(of, output->kind) - 1);
            EACH(int32_t, tag, output->tags) read_text(of, ITEMS(impel_span, asset->tag_names) + *tag);
            if (output->kind == IMPEL_VALUE_KIND_ROW || output->group != -1) read_group(of, output->group);
            EACH(int32_t, action, output->actions)
            read_text(of, &ITEMS(impel_action_entry, asset->actions)[*action].name);
        }
    }
    EACH(impel_give_up_entry, give_up, asset->give_ups) {
        read_text(of, &give_up->warning);
        read_result(of, give_up->position);
    }
    EACH(impel_slot_entry, slot, asset->slots) {
        read_text(of, &slot->key);
        EACH(impel_span, name, slot->names) read_text(of, name);
        set_cell(of, slot->column, of->results[(ptrdiff_t)slot->position * ROWS]);
    }
}

static void run_with_each_event(user *of, impel_job *job, impel_event *event) {
    const impel_asset_header *asset = of->asset;
    EACH(impel_event_entry, entry, asset->events) {
        read_text(of, &entry->name);
        set_variables(of, &entry->fields, (double *)(void *)(event + 1), 1);
        event->handler = (int32_t)(entry - ITEMS(impel_event_entry, asset->events));
        job->events.count = 1;
        for (int64_t at = 0, count = impel_run(job) ? job->next_record_count : 0; at < count; at++) {
            const impel_memory_entry *memory =
                ITEMS(impel_memory_entry, asset->target_memories) + job->next_records[at].memory;
            read_text(of, &memory->key);
            of->sum += axes_of(&asset->routine, memory->domain).count;
        }
    }
}

static void *cleared(allocator allocate, uint64_t size) {
    void *buffer = allocate(size);
    return buffer ? memset(buffer, 0, (size_t)size) : NULL;
}

double use_asset(const impel_asset_header *asset, allocator allocate) {
    const impel_routine *routine = &asset->routine;
    uint64_t count = (uint64_t)input_count(routine) + (uint64_t)routine->result_count;
    double *cells = (double *)cleared(allocate, count * ROWS * sizeof *cells);
    impel_column *columns = (impel_column *)allocate(count * sizeof *columns);
    void *event = cleared(allocate, sizeof(impel_event) + (uint64_t)routine->tick.event_width * sizeof(double));
    void *memory = allocate(impel_frame_size(routine, ROWS, ROWS));
    if (!cells || !columns || !event || !memory) return 0;
    for (uint64_t index = 0; index < count; index++) {
        impel_column column = {cells + index * ROWS, ROWS, 1};
        columns[index] = column;
    }
    user own = {asset, cells, cells + (ptrdiff_t)input_count(routine) * ROWS, 0};
    read_text(&own, &asset->name);
    read_text(&own, &asset->revision);
    read_text(&own, &asset->eviction_warning);
    EACH(impel_span, kind, asset->state_kinds) read_text(&own, kind);
    read_text(&own, &asset->combinations_limit);
    EACH(impel_combination_entry, combination, asset->combinations) {
        read_text(&own, &combination->owner);
        EACH(int32_t, group, combination->groups) read_group(&own, *group);
    }
    EACH(impel_action_entry, action, asset->actions) { EACH(int32_t, group, action->groups) read_group(&own, *group); }
    set_inputs(&own);
    impel_memory_record records[RECORD_ROOM];
    impel_frame *frame = impel_frame_init(memory, routine, ROWS, ROWS, impel_widest_vectors());
    impel_job job = {frame, columns, NULL, 1, 0, {event, 0}, {NULL, 0}, {NULL, 0}, records, RECORD_ROOM, 0, false};
    if (impel_run(&job)) read_results(&own);
    run_with_each_event(&own, &job, (impel_event *)event);
    return own.sum;
}
