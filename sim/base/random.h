/* Random numbers without state. A draw is a hash of the seed and of what the draw is for, so
 * changing one setting leaves every other draw of a run as it was. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Mixes `value` into `hash`, with the constants of SplitMix64. */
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

/* Turns a hash into an exponential draw with a mean of RANDOM_ONE. The result is RANDOM_ONE times
 * -ln(random_unit(hash)), to four digits. Each C library rounds log() differently, so this takes
 * the power of two from the hash's exponent, and reads the rest from a table. */
static inline uint32_t random_exponential(uint64_t hash) {
    /* ln(1 + i / 64) */
    static const uint32_t LOGS[] = {
        0,      16257,  32266,  48035,  63570,  78877,  93965,  108839, 123504, 137968, 152234,
        166309, 180198, 193905, 207435, 220793, 233983, 247009, 259875, 272585, 285143, 297552,
        309817, 321939, 333923, 345771, 357487, 369074, 380534, 391870, 403085, 414181, 425161,
        436027, 446782, 457427, 467966, 478400, 488731, 498961, 509092, 519126, 529065, 538911,
        548665, 558330, 567906, 577395, 586800, 596120, 605359, 614517, 623596, 632596, 641520,
        650369, 659144, 667846, 676476, 685036, 693527, 701949, 710304, 718593, 726817};
    const double unit = (double)(hash >> 11 | 1);
    uint64_t bits = 0; /* IEEE 754: the exponent, and then 52 bits of fraction */
    memcpy(&bits, &unit, sizeof bits);
    const uint32_t halvings = 1023 + 53 - (uint32_t)(bits >> 52);
    const uint32_t *step = &LOGS[bits >> 46 & 63];
    const uint32_t along = (uint32_t)(bits >> 30 & 0xffff) + 1;
    return halvings * LOGS[64] - step[0] - ((step[1] - step[0]) * along >> 16);
}

/* Scales a result of random_exponential to another mean. */
static inline uint64_t random_scale(uint64_t drawn, uint64_t mean) {
    return mean / RANDOM_ONE * drawn + (mean % RANDOM_ONE * drawn + RANDOM_ONE / 2) / RANDOM_ONE;
}

/* A stream of draws, for shuffles and for generating test cases. */
typedef struct {
    uint64_t seed;
    uint64_t drawn;
} Rng;

/* A number in [0, sides). */
static inline uint32_t rng_below(Rng *rng, uint32_t sides) {
    return (uint32_t)(hash_mix(hash_mix(0, rng->seed), rng->drawn++) % sides);
}
