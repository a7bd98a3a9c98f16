/* The engine as its hosts see it. It allocates nothing and keeps no state: all memory is the caller's. */
#ifndef IMPEL_CORE_H
#define IMPEL_CORE_H

#include "ir.h"
#include "platform.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Assembled code, which starts at this header and runs in place. */
typedef impel_routine_header impel_routine;

/* The caller's numbers, read or written in place. An input's `step` of 0 repeats one value; a result's is 1. */
typedef struct impel_column {
    void *values;
    int64_t length, step;
} impel_column;

/* Deals the agents out to threads that each run the same columns. Only for a routine without groups. */
typedef struct impel_cursor {
    int64_t next_agent, threads;
} impel_cursor;

/* The working memory of one run at a time. */
typedef struct impel_frame impel_frame;

/* The caller's items, which it must put in order of agent. Those of agents that a job does not have are passed over,
 * and so may be one that is out of order. */
typedef struct impel_list {
    const void *items;
    int64_t count;
} impel_list;

/* One tick for some agents. An agent's state is its slots, which are columns, and its records. */
typedef struct impel_job {
    impel_frame *frame;
    const impel_column *columns; /* the routine's inputs, of which the first are the groups' counts, then its results */
    impel_cursor *cursor;        /* NULL unless threads share the agents */
    int32_t agents;
    int32_t first_agent; /* what the lists call the job's first */
    impel_list events;   /* of impel_event, each followed by the tick's `event_width` numbers */
    impel_list reports;  /* of impel_report */
    impel_list records;  /* of impel_memory_record */
    /* The tick leaves the records as they are, and writes the next ones here. Their count is -1 if they did not fit. */
    impel_memory_record *next_records;
    int64_t record_room, next_record_count;
    /* The tick sets this if one agent's shortlist did not fit in the frame's rows. */
    bool lacks_rows;
} impel_job;

/* A hash of the headers that this build was made from, for a host that mirrors them. */
IMPEL_API int32_t impel_interface(void);

/* The vector instructions to run with. All give the same bits. */
enum { IMPEL_BASELINE, IMPEL_AVX2, IMPEL_AVX512 };

/* Asking the processor is slow in a virtual machine, so ask once. */
IMPEL_API int32_t impel_widest_vectors(void);

/* Whether these bytes, which must be aligned for a double, are a routine that can run. One that passes reads and writes
 * nothing but its frame, its columns and its lists, whatever they hold. The functions below take no other. */
IMPEL_API bool impel_is_sound(const void *image, uint64_t size);

/* The same for an exported file, with all its names and positions. Gives one of IMPEL_ASSET_CHECK_*. */
IMPEL_API int32_t impel_check_asset(const void *file, uint64_t size);

/* Of a file that is sound. */
IMPEL_API const impel_asset_header *impel_asset_in(const void *file);

/* What the file's header must hold as its checksum. */
IMPEL_API uint32_t impel_asset_checksum(const void *file, uint64_t size);

/* In bytes. `rows` bounds the agents in a block and the rows of each domain that registers hold, and `combinations`
 * the rows of each product that buffers hold. */
IMPEL_API uint64_t impel_frame_size(const impel_routine *routine, int32_t rows, int32_t combinations);

/* `memory` need not be cleared, and a search touches only as much of it as it needs. `routine` must outlive it. */
IMPEL_API impel_frame *impel_frame_init(void *memory, const impel_routine *routine, int32_t rows, int32_t combinations,
                                        int32_t vectors);

/* Fails if a column is too short or is not finite, if one agent has more rows than the frame, if an item of a list is
 * found to be invalid, or if the next records do not fit. It changes none of what it is given to read. */
IMPEL_API bool impel_run(impel_job *job);

/* After a run of one block: every register's value, for the first row and then for each of the others. */
IMPEL_API void impel_read_registers(const impel_frame *frame, double *values);

/* The keys of ids in UTF-8, which zero bytes part. Gives their count, or -1 if there are more than `room`. */
IMPEL_API int64_t impel_text_keys(const uint8_t *text, int64_t length, double *keys, int64_t room);

#ifdef __cplusplus
}
#endif

#endif
