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

enum {
    RANDOM_ONE = 1 << 20
};

/* A hash as an exponential draw with a mean of RANDOM_ONE: -ln(random_unit(hash)) times that, to
 * four digits. C libraries round log() each in their own way, so this counts in whole numbers. Read
 * as a number, a double's bits are its logarithm to base two, but for a bow between each two
 * powers. */
static inline uint32_t random_exponential(uint64_t hash) {
    const uint64_t one = RANDOM_ONE;
    const union {
        double number;
        uint64_t bits;
    } unit = {(double)(hash >> 11 | 1)};
    const uint64_t chord = unit.bits >> 32;
    const uint64_t x = chord % one;
    const uint64_t bow = x * (one - x) * (460037 - x * (250671 - x * 86120 / one) / one) >> 40;
    const uint64_t halvings = (1023 + 53) * one - chord - bow;
    return (uint32_t)(halvings * 726817 / one); /* times ln 2 */
}

/* That draw, for another mean. */
static inline uint64_t random_scale(uint64_t drawn, uint64_t mean) {
    return mean / RANDOM_ONE * drawn + (mean % RANDOM_ONE * drawn + RANDOM_ONE / 2) / RANDOM_ONE;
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
