/* Random numbers without state. A draw is a hash of the seed and of what the draw is for, so
 * changing one setting leaves every other draw of a run as it was. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Folds `value` into `hash`. The scrambling constants are SplitMix64's. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    uint64_t bits = hash + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size_bytes);
uint64_t hash_string(uint64_t hash, const char *text);

/* A hash as a number in [0, 1). */
static inline double random_unit(uint64_t hash) {
    return (double)(hash >> 11) * 0x1p-53;
}

/* A stream of draws, for shuffles and for generating test cases. */
typedef struct {
    uint64_t seed;
    uint64_t drawn;
} Dice;

/* A number in [0, sides). */
static inline uint32_t dice_roll(Dice *dice, uint32_t sides) {
    return (uint32_t)(hash_mix(hash_mix(0, dice->seed), dice->drawn++) % sides);
}
