// What a C or C++ agent needs from Agon: its inputs, the clock and chance.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// The next whole number on stdin. All else is skipped, so keep digits out of the inputs' names.
static inline int read_int(void) {
    int letter, sign = 1, number = 0;
    while ((letter = getchar()) < '0' || letter > '9') {
        if (letter == EOF) {
            fputs("the program reads more numbers than the inputs in agent.yaml give\n", stderr);
            exit(1);
        }
        sign = letter == '-' ? -1 : 1;
    }
    for (; letter >= '0' && letter <= '9'; letter = getchar()) {
        number = 10 * number + (letter - '0');
    }
    return sign * number;
}

// Milliseconds since the program started. The clock advances with fuel.
static inline double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Differs by match, seat and turn, which the time does not.
static inline unsigned random_seed(void) {
    unsigned seed = 0;
    getentropy(&seed, sizeof seed);
    return seed;
}
