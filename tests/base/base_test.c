#include "testing.h"

#include <math.h>

#include "base/arena.h"
#include "base/containers/hash_index.h"
#include "base/containers/heap.h"
#include "base/containers/pool.h"
#include "base/containers/ring.h"
#include "base/containers/sequence_map.h"
#include "base/containers/storage_visitor.h"
#include "base/memory.h"
#include "base/random.h"

typedef RING(uint32_t) Numbers;

TEST(a_ring_keeps_its_order_as_it_wraps_and_grows) {
    Numbers ring = {0};
    Rng rng = {.seed = 1};
    uint32_t front = 1000;
    uint32_t back = 1000;
    for (int i = 0; i < 2000; i++) {
        const uint32_t roll = rng_below(&rng, 4);
        if (roll == 0 && ring.count) {
            ring_drop_front(&ring);
            front++;
        } else if (roll == 1) {
            ring_push_front(&ring, --front);
        } else {
            ring_push(&ring, back++);
        }
    }
    assert_int_equal(ring.count, back - front);
    for (uint32_t i = 0; i < ring.count; i++) {
        assert_int_equal(*ring_at(&ring, i), front + i);
    }
    ring_free(&ring);
}

typedef struct {
    SequenceKey key;
    uint32_t square;
} Square;

static void add_square(SequenceMap *map, uint32_t number) {
    Square *square = sequence_map_reserve(map, sizeof *square);
    square->square = number * number;
    sequence_map_add(map, &square->key, number);
}

TEST(a_sequence_map_finds_its_items_and_no_removed_one) {
    enum {
        NUMBERS = 4000,
        RECENT = 40
    };
    static bool kept[NUMBERS];
    SequenceMap map = {0};
    Rng rng = {.seed = 1};
    uint32_t count = 0;
    for (uint32_t next = RECENT; next < NUMBERS - 1; next += 1 + rng_below(&rng, 2)) {
        add_square(&map, next);
        kept[next] = true;
        count++;
        for (int i = 0; i < 5; i++) {
            const uint32_t number = next + 1 - rng_below(&rng, RECENT);
            Square *found = sequence_map_find(&map, number, sizeof *found);
            assert_int_equal(found ? found->square : 0, kept[number] ? number * number : 0);
            if (found) {
                sequence_map_remove(&map, &found->key, sizeof *found);
                kept[number] = false;
                count--;
            }
        }
        assert_int_equal(sequence_map_count(&map), count);
    }
    sequence_map_free(&map);
}

TEST(an_old_item_of_a_sequence_map_keeps_no_room_for_removed_ones) {
    SequenceMap map = {0};
    add_square(&map, 1);
    for (uint32_t number = 2; number < 10000; number++) {
        add_square(&map, number);
        sequence_map_remove(&map, sequence_map_find(&map, number, sizeof(Square)), sizeof(Square));
    }
    assert_non_null(sequence_map_find(&map, 1, sizeof(Square)));
    assert_in_range(map.capacity, 1, 8);
    sequence_map_free(&map);
}

TEST(a_sequence_map_frees_the_room_of_a_burst) {
    SequenceMap map = {0};
    for (uint32_t number = 1; number <= 1000; number++) {
        add_square(&map, number);
    }
    for (uint32_t number = 2; number < 1000; number++) {
        sequence_map_remove(&map, sequence_map_find(&map, number, sizeof(Square)), sizeof(Square));
    }
    StorageVisitor trim = {.action = STORAGE_TRIM};
    sequence_map_visit_storage(&map, &trim, sizeof(Square));
    storage_visitor_end(&trim);
    const Square *last = sequence_map_find(&map, 1000, sizeof *last);
    assert_int_equal(last->square, 1000 * 1000);
    assert_int_equal(sequence_map_count(&map), 2);
    assert_in_range(map.capacity, 2, 16);
    sequence_map_free(&map);
}

typedef ARRAY(Numbers) NestedRings;

static size_t nest_walk(NestedRings *nest, StorageAction action) {
    StorageVisitor visitor = {.action = action};
    visit_array(&visitor, nest);
    ARRAY_EACH (Numbers, ring, nest) {
        visit_ring(&visitor, ring);
    }
    return storage_visitor_end(&visitor);
}

TEST(a_detached_copy_shares_nothing) {
    NestedRings nest = {0};
    array_resize(&nest, 2);
    ring_push(&nest.items[1], 2);
    ring_push_front(&nest.items[1], 1);
    NestedRings copy = nest;
    nest_walk(&copy, STORAGE_COPY);
    nest_walk(&nest, STORAGE_FREE);
    ring_push(&copy.items[1], 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(*ring_at(&copy.items[1], i), i + 1);
    }
    assert_int_equal(nest_walk(&copy, STORAGE_MEASURE), 2 * sizeof(Numbers) + 3 * sizeof(uint32_t));
    nest_walk(&copy, STORAGE_FREE);
}

TEST(a_pool_uses_released_slots_again) {
    POOL(int) pool = {0};
    const uint32_t first = pool_take(&pool);
    assert_int_not_equal(pool_take(&pool), first);
    pool_release(&pool, first);
    assert_int_equal(pool_used_count(&pool), 1);
    assert_int_equal(pool_take(&pool), first);
    array_free(&pool.slots);
    array_free(&pool.free_indices);
}

TEST(the_heap_orders_by_time_and_then_by_sequence) {
    Heap heap = {0};
    Rng rng = {.seed = 2};
    for (uint64_t sequence = 1; sequence <= 500; sequence++) {
        heap_push(&heap, (HeapItem){.at_us = rng_below(&rng, 20), .sequence = sequence});
    }
    for (HeapItem last = {0}; heap.count;) {
        const HeapItem due = heap_pop(&heap);
        assert_true(due.at_us > last.at_us ||
                    (due.at_us == last.at_us && due.sequence > last.sequence));
        last = due;
    }
    assert_true(heap_next_us(&heap) == NEVER);
    array_free(&heap);
}

TEST(an_exponential_draw_is_the_logarithm_to_four_digits) {
    const Micros means_us[] = {1, 277778, LONGEST_TIME};
    for (uint64_t turn = 0; turn < 30000; turn++) {
        const uint64_t hash = hash_mix(0, turn) >> (turn % 40);
        const Micros mean_us = means_us[turn % COUNT_OF(means_us)];
        const double exact_us = -log(random_unit(hash | 1 << 11)) * (double)mean_us;
        const double drawn_us = (double)random_scale(random_exponential(hash), (uint64_t)mean_us);
        assert_true(fabs(drawn_us - exact_us) <= 0.5 + 1e-4 * (double)mean_us);
    }
    assert_int_equal(random_scale(random_exponential(UINT64_MAX), SECOND), 0);
    assert_int_equal(random_scale(random_exponential(0), 1000), 36737);
}

TEST(a_hash_index_finds_every_position_with_a_hash) {
    HashIndex index = {0};
    for (uint32_t position = 0; position < 300; position++) {
        hash_index_add(&index, hash_mix(0, position % 100), position);
    }
    uint32_t sum = 0;
    for (HashProbe probe = {.hash = hash_mix(0, 7)}; hash_index_next(&index, &probe);) {
        sum += probe.position;
    }
    assert_int_equal(sum, 7 + 107 + 207);
    assert_false(hash_index_next(&index, &(HashProbe){.hash = hash_mix(0, 100)}));
    array_free(&index.cells);
}

TEST(times_are_read_exactly_or_refused_with_the_cause) {
    Micros time_us = 0;
    assert_int_equal(time_parse("1.5s", &time_us), TIME_OK);
    assert_int_equal(time_us, 1500000);
    assert_int_equal(time_parse("277.778 ms", &time_us), TIME_OK);
    assert_int_equal(time_us, 277778);
    assert_int_equal(time_parse("15", &time_us), TIME_NO_UNIT);
    assert_int_equal(time_parse("1,5s", &time_us), TIME_UNKNOWN_UNIT);
    assert_int_equal(time_parse("-1s", &time_us), TIME_NO_NUMBER);
    assert_int_equal(time_parse("1e3s", &time_us), TIME_NO_NUMBER);
    assert_int_equal(time_parse("0.5us", &time_us), TIME_TOO_FINE);
    assert_int_equal(time_parse("99999999999999d", &time_us), TIME_TOO_LONG);
}

TEST(times_and_counts_are_written_for_people) {
    assert_string_equal(time_describe(65 * SECOND).text, "65 s");
    assert_string_equal(time_describe(30 * MINUTE).text, "30 min");
    assert_string_equal(time_describe(301 * SECOND + 2).text, "5 min 1 s");
    assert_string_equal(time_describe(30 * MINUTE - 1).text, "30 min");
    assert_string_equal(time_describe(1500).text, "1.5 ms");
    assert_string_equal(time_format_exact(90 * SECOND).text, "90s");
    assert_string_equal(count_describe(1234567).text, "1,234,567");
}

TEST(an_arena_formats_text_of_any_length) {
    Arena arena = {0};
    const char *first = arena_format(&arena, "%s-%d", "shop", 2);
    assert_contains(arena_format(&arena, "%40000s", "end"), "  end");
    assert_string_equal(first, "shop-2");
    arena_free(&arena);
}

static int by_thousands(const void *a, const void *b) {
    return *(const int *)a / 1000 - *(const int *)b / 1000;
}

TEST(a_sort_keeps_the_order_of_equal_items) {
    for (int count = 0; count < 70; count++) {
        ARRAY(int) numbers = {0};
        for (int i = 0; i < count; i++) {
            array_push(&numbers, (int)(hash_mix((uint64_t)count, (uint64_t)i) % 5) * 1000 + i);
        }
        array_sort(&numbers, by_thousands);
        for (int i = 1; i < count; i++) {
            assert_true(numbers.items[i - 1] < numbers.items[i]);
        }
        array_free(&numbers);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_keeps_its_order_as_it_wraps_and_grows),
        cmocka_unit_test(a_sequence_map_finds_its_items_and_no_removed_one),
        cmocka_unit_test(an_old_item_of_a_sequence_map_keeps_no_room_for_removed_ones),
        cmocka_unit_test(a_sequence_map_frees_the_room_of_a_burst),
        cmocka_unit_test(a_detached_copy_shares_nothing),
        cmocka_unit_test(a_pool_uses_released_slots_again),
        cmocka_unit_test(the_heap_orders_by_time_and_then_by_sequence),
        cmocka_unit_test(an_exponential_draw_is_the_logarithm_to_four_digits),
        cmocka_unit_test(a_hash_index_finds_every_position_with_a_hash),
        cmocka_unit_test(times_are_read_exactly_or_refused_with_the_cause),
        cmocka_unit_test(times_and_counts_are_written_for_people),
        cmocka_unit_test(an_arena_formats_text_of_any_length),
        cmocka_unit_test(a_sort_keeps_the_order_of_equal_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
