// Sends the nearest ant to each enemy hill and food. The others walk straight on, to explore.
//
// To do better: avoid `foes`, remember enemy hills, and head for what has not been seen.

#include <stdbool.h>
#include <string.h>

#include "agon.h"

enum { MAX_CELLS = 256 * 256 };
enum { REACH = 12 };  // the most steps that an ant walks to a target

// A cell is row * cols + column, and a heading is an index into "NESW". Globals start at zero on
// every turn.
static int rows, cols;
static bool water[MAX_CELLS], taken[MAX_CELLS], idle[MAX_CELLS];
static int ants[MAX_CELLS], heading_at[MAX_CELLS];

static int read_cell(void) {
    int row = read_int();
    return row * cols + read_int();
}

static int step(int cell, int heading) {
    static const int down[] = {-1, 0, 1, 0}, right[] = {0, 1, 0, -1};
    int row = (cell / cols + down[heading] + rows) % rows;
    return row * cols + (cell + right[heading] + cols) % cols;
}

// Turns the idle ant with the shortest walk towards the target. Says whether there was one.
static bool send_nearest(int target) {
    static int queue[MAX_CELLS], steps[MAX_CELLS], reached_in[MAX_CELLS], search;
    int length = 1;
    queue[0] = target;
    reached_in[target] = ++search;
    for (int i = 0; i < length; i++) {
        for (int heading = 0; heading < 4; heading++) {
            int near = step(queue[i], heading);
            if (idle[near]) {
                idle[near] = false;
                heading_at[near] = (heading + 2) % 4;
                return true;
            }
            if (steps[i] + 1 < REACH && reached_in[near] != search && !water[near]) {
                reached_in[near] = search;
                steps[length] = steps[i] + 1;
                queue[length++] = near;
            }
        }
    }
    return false;
}

// Two ants on one cell both die, so an ant turns aside from a cell that is taken.
static char move(int ant) {
    bool wanders = heading_at[ant] < 0 || (idle[ant] && rand() % 20 == 0);
    int first = wanders ? rand() % 4 : heading_at[ant], side = rand() % 2 ? 1 : 3;
    int turns[] = {0, side, 4 - side, 2};
    for (int i = 0; i < 4; i++) {
        heading_at[ant] = (first + turns[i]) % 4;
        int to = step(ant, heading_at[ant]);
        if (!water[to] && !taken[to]) {
            taken[ant] = false;
            taken[to] = true;
            return "NESW"[heading_at[ant]];
        }
    }
    return '-';
}

// Reads the inputs in the order of agent.yaml, and ends stdout with the outputs.
int main(void) {
    srand(random_seed());
    double deadline = now_ms() + read_int() / 4.0;
    rows = read_int();
    cols = read_int();
    for (int runs = read_int(), cell = 0; runs > 0; runs--) {
        int value = read_int(), length = read_int();
        memset(water + cell, value, length);
        cell += length;
    }
    int count = read_int(), exploring = count;
    for (int i = 0; i < count; i++) {
        int ant = ants[i] = read_cell();
        heading_at[ant] = read_int();
        taken[ant] = idle[ant] = true;
    }

    int hills = read_int(), targets = hills + read_int();
    for (int i = 0; i < targets; i++) {
        int target = read_cell();
        if (i >= hills) taken[target] = true;  // food blocks a step
        if (now_ms() <= deadline && send_nearest(target)) exploring--;
    }
    fprintf(stderr, "%d of %d ants explore\n", exploring, count);  // goes to the log

    printf("{\"orders\": [");
    for (int i = 0; i < count; i++) printf("%s\"%c\"", i ? "," : "", move(ants[i]));
    printf("], \"ant_memory\": [");
    for (int i = 0; i < count; i++) printf("%s%d", i ? "," : "", heading_at[ants[i]]);
    printf("]}\n");
}
