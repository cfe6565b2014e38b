#include "compiler/ir/syntax.h"

const Field SYMBOL_FIELDS[] = {
    {"address", FIELD_FLAG, offsetof(Symbol, is_address)},
    {"counter", FIELD_FLAG, offsetof(Symbol, is_counter)},
    {"scaled", FIELD_FLAG, offsetof(Symbol, is_scaled)},
    {"range", FIELD_RANGE, offsetof(Symbol, range)},
    {"equals", FIELD_TERM, offsetof(Symbol, definition)},
    {0},
};

const Field CLASS_FIELDS[] = {
    {"object", FIELD_NUMBER, offsetof(MemoryClass, object)},
    {"start", FIELD_TERM, offsetof(MemoryClass, start)},
    {"bytes", FIELD_NUMBER, offsetof(MemoryClass, bytes)},
    {"array", FIELD_FLAG, offsetof(MemoryClass, is_array)},
    {"private", FIELD_FLAG, offsetof(MemoryClass, is_private)},
    {"window", FIELD_FLAG, offsetof(MemoryClass, is_window)},
    {"contents", FIELD_CONTENTS, offsetof(MemoryClass, contents)},
    {0},
};

const Field TABLE_FIELDS[] = {
    {"source", FIELD_TERM, offsetof(Table, source)},
    {"count", FIELD_NUMBER, offsetof(Table, count)},
    {"bytes", FIELD_NUMBER, offsetof(Table, element_bytes)},
    {"copies", FIELD_NUMBER, offsetof(Table, copies)},
    {"counters", FIELD_FLAG, offsetof(Table, is_counters)},
    {"pairs", FIELD_FLAG, offsetof(Table, has_pairs)},
    {"class", FIELD_NUMBER, offsetof(Table, memory_class)},
    {0},
};

const Field ARRAY_GUARD_FIELDS[] = {
    {"count", FIELD_TERM, offsetof(ArrayGuard, count)},
    {"bytes", FIELD_NUMBER, offsetof(ArrayGuard, bytes)},
    {"signed", FIELD_FLAG, offsetof(ArrayGuard, is_signed)},
    {"range", FIELD_RANGE, offsetof(ArrayGuard, within)},
    {0},
};

const Field KERNEL_FIELDS[] = {
    {"rows", FIELD_LOOP, offsetof(Nest, row_loop)},
    {"unroll", FIELD_NUMBER, offsetof(Nest, unroll)},
    {"jam", FIELD_NUMBER, offsetof(Nest, jam)},
    {"last_group", FIELD_TERM, offsetof(Nest, last_group)},
    {0},
};

const Field LOOP_FIELDS[] = {
    {"trips", FIELD_TERM, offsetof(Loop, trips)},
    {"stride", FIELD_TERM, offsetof(Loop, ragged.stride)},
    {"first_trips", FIELD_TERM, offsetof(Loop, ragged.first_trips)},
    {"last_trips", FIELD_TERM, offsetof(Loop, ragged.last_trips)},
    {"exact", FIELD_FLAG, offsetof(Loop, ragged.is_exact)},
    {"side_exits", FIELD_FLAG, offsetof(Loop, has_side_exits)},
    {"resumes", FIELD_FLAG, offsetof(Loop, resumes)},
    {"peeled", FIELD_NUMBER, offsetof(Loop, peeled)},
    {"rolled", FIELD_FLAG, offsetof(Loop, keeps_rolled)},
    {"max", FIELD_NUMBER, offsetof(Loop, max_trips)},
    {"likely", FIELD_SCENARIOS, offsetof(Loop, likely_trips)},
    {"cycles", FIELD_REAL, offsetof(Loop, core_cycles)},
    {0},
};

const Field LOOP_INPUT_FIELDS[] = {
    {"if", FIELD_VALUE, offsetof(Expr, in[LOOP_ENTERED])},
    {"room", FIELD_VALUE, offsetof(Expr, in[LOOP_ROOM])},
    {0},
};

const Field EXPR_FIELDS[] = {
    {"term", FIELD_TERM, offsetof(Expr, term)},
    {"of", FIELD_LOOP, offsetof(Expr, loop)},
    {"range", FIELD_RANGE, offsetof(Expr, range)},
    {"rough", FIELD_FLAG, offsetof(Expr, is_rough)},
    {"never_wraps", FIELD_FLAG, offsetof(Expr, never_wraps)},
    {"at_latch", FIELD_FLAG, offsetof(Expr, is_at_latch)},
    {"section", FIELD_SECTION, offsetof(Expr, section)},
    {"runs_on", FIELD_FLAG, offsetof(Expr, runs_on)},
    {"row", FIELD_NUMBER, offsetof(Expr, row)},
    {"trip", FIELD_NUMBER, offsetof(Expr, trip)},
    {"tail", FIELD_NUMBER, offsetof(Expr, tail)},
    {0},
};

const Field ACCESS_FIELDS[] = {
    {"class", FIELD_NUMBER, offsetof(Access, memory_class)},
    {"cannot_fault", FIELD_FLAG, offsetof(Access, cannot_fault)},
    {"follows_trip", FIELD_FLAG, offsetof(Access, follows_trip)},
    {"stays_in_array", FIELD_FLAG, offsetof(Access, stays_in_array)},
    {"window", FIELD_FLAG, offsetof(Access, is_window)},
    {"names_lane", FIELD_FLAG, offsetof(Access, names_lane)},
    {"lane", FIELD_NUMBER, offsetof(Access, lane)},
    {"copies", FIELD_NUMBER, offsetof(Access, copies)},
    {"private", FIELD_FLAG, offsetof(Access, is_private)},
    {"packed", FIELD_FLAG, offsetof(Access, is_packed)},
    {"trip_bytes", FIELD_NUMBER, offsetof(Access, trip_bytes)},
    {0},
};

const Field ACCESS_INPUT_FIELDS[] = {
    {"index", FIELD_VALUE, offsetof(Expr, in[AT_INDEX])},
    {"value", FIELD_VALUE, offsetof(Expr, in[AT_VALUE])},
    {"if", FIELD_VALUE, offsetof(Expr, in[AT_GUARD])},
    {0},
};

const char *const ALIAS_NAMES[] = {[ALIAS_MAY] = "may",
                                   [ALIAS_BY_TYPE] = "by_type",
                                   [ALIAS_RESTRICT] = "restrict",
                                   [ALIAS_NEVER] = "never",
                                   NULL};

const char *const GUARD_NAMES[] = {[GUARD_ENTRY] = "entry",
                                   [GUARD_VALUE] = "value",
                                   [GUARD_COUNT] = "count",
                                   [GUARD_DEPENDENCE] = "dependence",
                                   NULL};

const char *const RESULT_NAMES[] = {
    [RESULT_AT_EXIT] = "at_exit", [RESULT_TO_RESUME] = "to_resume", [RESULT_TRIPS] = "trips", NULL};

const char *const SECTION_NAMES[] = {
    [SECTION_INNER] = "inner", [SECTION_BEFORE] = "before", [SECTION_AFTER] = "after", NULL};
