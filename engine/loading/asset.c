/* Checks an exported file: its header, its routine, and every name and position that a host will read in it. */
#include "soundness.h"

#define CRC_POLYNOMIAL UINT32_C(0xEDB88320)

static const uint8_t magic[] = IMPEL_ASSET_MAGIC;

enum {
    /* The magic bytes before its line end. */
    NAME_SIZE = sizeof magic - 2,
    CHECKSUM_AT = sizeof magic + offsetof(impel_file_header, checksum),
    ASSET_AT = sizeof magic + sizeof(impel_file_header),
};

typedef struct bounds {
    const impel_asset_header *asset;
    const impel_routine *routine;
    const char *end;
} bounds;

typedef bool (*item_check)(const bounds *in, const void *item);

static bool are_all(const bounds *in, const impel_span *span, size_t size, item_check is_sound) {
    if (!span_fits(span, in->end, size)) return false;
    for (int32_t index = 0; index < span->count; index++) {
        if (!is_sound(in, ITEMS(char, *span) + (size_t)index * size)) return false;
    }
    return true;
}

#define ARE_ALL(in, type, span, is_sound) are_all(in, &(span), sizeof(type), is_sound)

static bool is_text(const bounds *in, const void *item) {
    const impel_span *text = (const impel_span *)item;
    return FITS(char, *text, in->end) && ITEMS(char, *text) + text->count < in->end &&
           ITEMS(char, *text)[text->count] == 0;
}

static bool are_indices(const bounds *in, const impel_span *span, int32_t count) {
    return FITS(int32_t, *span, in->end) && are_within(span, 0, count);
}

static bool are_results(const bounds *in, int64_t first, int64_t count) {
    return count >= 0 && is_within(first, 0, in->routine->result_count - count + 1);
}

static int32_t width_of(const impel_asset_header *asset, int32_t kind) {
    if (kind == IMPEL_VALUE_KIND_TAGS) return 1 + (asset->tag_names.count - 1) / IMPEL_BITS_PER_WORD;
    return kind == IMPEL_VALUE_KIND_VECTOR ? 3 : 1;
}

/* A row is a table's, and a member a sent group's. Nothing else refers to either. */
static bool is_group_for(const bounds *in, int32_t kind, int32_t group) {
    if (group == -1) return kind != IMPEL_VALUE_KIND_ROW;
    if (!is_within(group, 0, in->asset->groups.count)) return false;
    bool is_table = ITEMS(impel_group_entry, in->asset->groups)[group].is_table != 0;
    return kind == (is_table ? IMPEL_VALUE_KIND_ROW : IMPEL_VALUE_KIND_MEMBER);
}

static bool are_axes(const bounds *in, const impel_span *groups) {
    return groups->count <= IMPEL_MOST_AXES && are_indices(in, groups, in->routine->group_count);
}

/* All but its column, which depends on whose it is. */
static bool is_sound_variable(const bounds *in, const void *item) {
    const impel_variable *variable = (const impel_variable *)item;
    const impel_asset_header *asset = in->asset;
    int32_t name_count = variable->kind == IMPEL_VALUE_KIND_TAGS ? asset->tag_names.count : asset->enum_names.count;
    return is_text(in, &variable->name) && is_within(variable->kind, 0, IMPEL_VALUE_KIND_END) &&
           FITS(double, variable->defaults, in->end) &&
           (variable->defaults.count == 0 || variable->defaults.count == width_of(asset, variable->kind)) &&
           are_indices(in, &variable->choices, name_count) && is_group_for(in, variable->kind, variable->group);
}

static bool are_variables_of(const bounds *in, const impel_span *span, int32_t domain) {
    if (!ARE_ALL(in, impel_variable, *span, is_sound_variable)) return false;
    for (int32_t index = 0; index < span->count; index++) {
        const impel_variable *variable = ITEMS(impel_variable, *span) + index;
        for (int64_t axis = 0; axis < width_of(in->asset, variable->kind); axis++) {
            if (!is_input_of(in->routine, variable->column + axis, domain)) return false;
        }
    }
    return true;
}

static bool is_sound_group(const bounds *in, const void *item) {
    const impel_group_entry *group = (const impel_group_entry *)item;
    int32_t position = (int32_t)(group - ITEMS(impel_group_entry, in->asset->groups));
    if (!is_text(in, &group->name) || !is_agent_input(in->routine, position) ||
        !ARE_ALL(in, impel_span, group->rows, is_text))
        return false;
    if (group->is_table)
        return group->key_column == -1 && ARE_ALL(in, impel_variable, group->variables, is_sound_variable);
    return group->rows.count == 0 && are_variables_of(in, &group->variables, IMPEL_FIRST_GROUP + position) &&
           (group->key_column == -1 || is_input_of(in->routine, group->key_column, IMPEL_FIRST_GROUP + position));
}

static bool is_sound_combination(const bounds *in, const void *item) {
    const impel_combination_entry *combination = (const impel_combination_entry *)item;
    return is_text(in, &combination->owner) && are_axes(in, &combination->groups);
}

static bool is_sound_event(const bounds *in, const void *item) {
    const impel_event_entry *event = (const impel_event_entry *)item;
    if (!is_text(in, &event->name) || !ARE_ALL(in, impel_variable, event->fields, is_sound_variable)) return false;
    int32_t width = in->routine->tick.event_width;
    for (int32_t index = 0; index < event->fields.count; index++) {
        const impel_variable *field = ITEMS(impel_variable, event->fields) + index;
        if (!is_within(field->column, IMPEL_EVENT_NUMBER_END, width - width_of(in->asset, field->kind) + 1))
            return false;
    }
    return width >= IMPEL_EVENT_NUMBER_END;
}

static bool is_sound_action(const bounds *in, const void *item) {
    const impel_action_entry *action = (const impel_action_entry *)item;
    return is_text(in, &action->name) && are_axes(in, &action->groups);
}

static bool is_sound_output(const bounds *in, const void *item) {
    const impel_output_entry *output = (const impel_output_entry *)item;
    return is_text(in, &output->name) && is_within(output->kind, 0, IMPEL_VALUE_KIND_END) && output->position >= 0 &&
           are_indices(in, &output->actions, in->asset->actions.count) &&
           are_indices(in, &output->tags, in->asset->tag_names.count) && is_group_for(in, output->kind, output->group);
}

/* Once the outputs are known to be sound. */
static bool is_sound_layer(const bounds *in, const void *item) {
    const impel_layer_entry *layer = (const impel_layer_entry *)item;
    for (int32_t index = 0; index < in->asset->outputs.count; index++) {
        const impel_output_entry *output = ITEMS(impel_output_entry, in->asset->outputs) + index;
        if (!are_results(in, (int64_t)layer->first + output->position, width_of(in->asset, output->kind))) return false;
    }
    return is_text(in, &layer->name) && are_results(in, layer->first, IMPEL_LAYER_RESULT_END) &&
           (layer->held == -1 || are_results(in, layer->held, 1)) && layer->depth >= 0 &&
           (layer->plan == -1 ? layer->depth == 0 : are_results(in, layer->plan, (int64_t)layer->depth + 1));
}

static bool is_sound_give_up(const bounds *in, const void *item) {
    const impel_give_up_entry *give_up = (const impel_give_up_entry *)item;
    return is_text(in, &give_up->warning) && are_results(in, give_up->position, 1);
}

static bool is_sound_slot(const bounds *in, const void *item) {
    const impel_slot_entry *slot = (const impel_slot_entry *)item;
    return is_text(in, &slot->key) && is_within(slot->form, 0, IMPEL_SLOT_FORM_END) &&
           ARE_ALL(in, impel_span, slot->names, is_text) && is_agent_input(in->routine, slot->column) &&
           are_results(in, slot->position, 1);
}

static bool is_sound_memory(const bounds *in, const void *item) {
    const impel_memory_entry *memory = (const impel_memory_entry *)item;
    return is_text(in, &memory->key) && is_within(memory->domain, IMPEL_FIRST_GROUP, domain_count(in->routine));
}

static bool has_counts_of_its_routine(const impel_asset_header *asset) {
    const impel_routine *routine = &asset->routine;
    return asset->resting.count == input_count(routine) && asset->groups.count == routine->group_count &&
           asset->events.count == routine->tick.handlers.count &&
           asset->actions.count == routine->tick.report_columns.count &&
           asset->target_memories.count == routine->tick.lifetimes.count && asset->layers.count > 0;
}

static bool is_sound_asset(const bounds *in) {
    const impel_asset_header *asset = in->asset;
    return impel_is_sound(asset, (uint64_t)(in->end - (const char *)asset)) && has_counts_of_its_routine(asset) &&
           is_text(in, &asset->name) && is_text(in, &asset->revision) && is_text(in, &asset->eviction_warning) &&
           FITS(double, asset->resting, in->end) && is_agent_input_or_none(in->routine, asset->time_column) &&
           is_agent_input_or_none(in->routine, asset->seed_column) &&
           is_agent_input_or_none(in->routine, asset->agent_key_column) &&
           ARE_ALL(in, impel_span, asset->enum_names, is_text) && ARE_ALL(in, impel_span, asset->tag_names, is_text) &&
           ARE_ALL(in, impel_span, asset->state_kinds, is_text) &&
           ARE_ALL(in, impel_group_entry, asset->groups, is_sound_group) &&
           are_variables_of(in, &asset->inputs, IMPEL_AGENT) &&
           ARE_ALL(in, impel_combination_entry, asset->combinations, is_sound_combination) &&
           asset->most_combinations > 0 && is_text(in, &asset->combinations_limit) &&
           ARE_ALL(in, impel_event_entry, asset->events, is_sound_event) &&
           ARE_ALL(in, impel_action_entry, asset->actions, is_sound_action) &&
           ARE_ALL(in, impel_output_entry, asset->outputs, is_sound_output) &&
           ARE_ALL(in, impel_layer_entry, asset->layers, is_sound_layer) &&
           ARE_ALL(in, impel_give_up_entry, asset->give_ups, is_sound_give_up) &&
           ARE_ALL(in, impel_slot_entry, asset->slots, is_sound_slot) &&
           ARE_ALL(in, impel_memory_entry, asset->target_memories, is_sound_memory);
}

static bool opens_with_magic(const uint8_t *bytes, uint64_t size, size_t count) {
    for (size_t at = 0; at < count; at++) {
        if (at == size || bytes[at] != magic[at]) return false;
    }
    return true;
}

uint32_t impel_asset_checksum(const void *file, uint64_t size) {
    uint32_t crc = UINT32_MAX, table[UINT8_MAX + 1];
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) table[byte] = (table[byte] >> 1) ^ (table[byte] & 1) * CRC_POLYNOMIAL;
    }
    for (uint64_t at = 0; at < size; at++) {
        if (at - CHECKSUM_AT >= sizeof crc) crc = (crc >> 8) ^ table[(uint8_t)crc ^ ((const uint8_t *)file)[at]];
    }
    return ~crc;
}

const impel_asset_header *impel_asset_in(const void *file) {
    return (const impel_asset_header *)(const void *)((const char *)file + ASSET_AT);
}

int32_t impel_check_asset(const void *file, uint64_t size) {
    const uint8_t *bytes = (const uint8_t *)file;
    if (!opens_with_magic(bytes, size, NAME_SIZE)) return IMPEL_ASSET_CHECK_NOT_AN_ASSET;
    if (size < ASSET_AT) return IMPEL_ASSET_CHECK_DAMAGED;
    if (!opens_with_magic(bytes, size, sizeof magic)) return IMPEL_ASSET_CHECK_TREATED_AS_TEXT;
    impel_file_header header;
    __builtin_memcpy(&header, bytes + sizeof magic, sizeof header);
    if (header.checksum != impel_asset_checksum(file, size)) return IMPEL_ASSET_CHECK_DAMAGED;
    if (header.version < IMPEL_ASSET_VERSION) return IMPEL_ASSET_CHECK_TOO_OLD;
    if (header.version > IMPEL_ASSET_VERSION) return IMPEL_ASSET_CHECK_TOO_NEW;
    if ((uintptr_t)file % sizeof(double) != 0) return IMPEL_ASSET_CHECK_MISALIGNED;
    if (size < ASSET_AT + sizeof(impel_asset_header)) return IMPEL_ASSET_CHECK_DAMAGED;
    bounds in = {impel_asset_in(file), &impel_asset_in(file)->routine, (const char *)file + size};
    return is_sound_asset(&in) ? IMPEL_ASSET_CHECK_SOUND : IMPEL_ASSET_CHECK_DAMAGED;
}
