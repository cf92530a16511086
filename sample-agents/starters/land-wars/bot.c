// Puts every new troop behind the attack that wins most often, and warns its worst enemy.
//
// To do better: make all three attacks, guard resource cells, and read the `messages`.

#include "agon.h"

enum { SEATS = 6, TRIALS = 100 };

typedef struct {
    int q, r;
} Cell;

typedef struct {
    Cell from, to;
    int troops;
} Attack;

static Cell read_cell(void) {
    int q = read_int();
    return (Cell){q, read_int()};
}

// How many trial battles the attacker wins.
static int wins(int troops, int defenders) {
    int won = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        won += troops + rand() % 6 > defenders + rand() % 6;
    }
    return won;
}

static void print_assessment(int seat, int grudge) {
    int threat = grudge < 5 ? 20 * grudge : 100;
    printf("{\"target\": %d, \"stance\": %d, \"trust\": %d, \"threat\": %d, \"cooperate\": %d, "
           "\"attack\": 50, \"certainty\": 50}",
           seat, -threat, 100 - threat, threat, 100 - threat);
}

// Reads the inputs in the order of agent.yaml, and ends stdout with the outputs.
int main(void) {
    srand(random_seed());
    double deadline = now_ms() + read_int() / 4.0;
    int you = read_int(), allowance = read_int(), grudges[SEATS];
    for (int seat = 0; seat < SEATS; seat++) grudges[seat] = read_int();
    for (int attackers = read_int(); attackers > 0; attackers--) grudges[read_int()]++;

    Attack best = {0};
    int most = 0;
    // A seat with no cells has no attacks.
    for (int edges = read_int(); edges > 0 && now_ms() <= deadline; edges--) {
        Cell from = read_cell(), to = read_cell();
        int troops = read_int() + allowance, won = wins(troops, read_int());
        if (won > most) {
            best = (Attack){from, to, troops};
            most = won;
        }
    }
    fprintf(stderr, "the best attack wins %d of %d\n", most, TRIALS);  // goes to the log

    printf("{\"orders\": {\"objective\": {\"kind\": \"expand\"}, \"assessments\": [");
    int enemy = (you + 1) % SEATS;
    for (int i = 1; i < SEATS; i++) {
        int seat = (you + i) % SEATS;
        if (i > 1) printf(", ");
        print_assessment(seat, grudges[seat]);
        if (grudges[seat] > grudges[enemy]) enemy = seat;
    }
    printf("], ");
    if (most > 0) {
        printf("\"reinforce\": [{\"cell\": [%d, %d], \"troops\": %d}], ",
               best.from.q, best.from.r, allowance);
        printf("\"attacks\": [{\"from\": [%d, %d], \"to\": [%d, %d], \"troops\": %d}], ",
               best.from.q, best.from.r, best.to.q, best.to.r, best.troops);
    }
    if (grudges[enemy] > 0) {
        printf("\"messages\": [{\"to\": %d, \"tone\": \"hostile\", \"text\": \"%s\"}], ",
               enemy, "I am keeping count.");
    }
    printf("\"strategy\": \"One strong attack each round.\"}, \"memory\": [");
    for (int seat = 0; seat < SEATS; seat++) printf("%s%d", seat ? ", " : "", grudges[seat]);
    printf("]}\n");
}
