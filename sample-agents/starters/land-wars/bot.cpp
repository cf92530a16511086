// Puts every new troop behind the attack that wins most often, and warns its worst enemy.
//
// To do better: make all three attacks, guard resource cells, and read the `messages`.
// The sandbox has no exceptions: what would throw ends the turn.

#include <algorithm>
#include <array>
#include <optional>
#include <random>

#include "agon.h"

constexpr int SEATS = 6, TRIALS = 100;

struct Cell {
    int q, r;
};

struct Edge {
    Cell from, to;
    int spare, defenders;
};

// How many trial battles the attacker wins.
static int wins(int troops, int defenders) {
    static std::mt19937 chance(random_seed());
    std::uniform_int_distribution roll(1, 6);
    int won = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        won += troops + roll(chance) > defenders + roll(chance);
    }
    return won;
}

static void print_assessment(int seat, int grudge) {
    const int threat = std::min(100, 20 * grudge);
    printf(R"({"target": %d, "stance": %d, "trust": %d, "threat": %d, "cooperate": %d,
               "attack": 50, "certainty": 50})",
           seat, -threat, 100 - threat, threat, 100 - threat);
}

// Reads the inputs in the order of agent.yaml, and ends stdout with the outputs.
int main() {
    const double deadline = now_ms() + read_int() / 4.0;
    const int you = read_int(), allowance = read_int();
    std::array<int, SEATS> grudges;
    std::generate(grudges.begin(), grudges.end(), read_int);
    for (int attackers = read_int(); attackers > 0; attackers--) grudges.at(read_int())++;

    std::optional<Edge> best;
    int most = 0;
    // A seat with no cells has no attacks.
    for (int edges = read_int(); edges > 0 && now_ms() <= deadline; edges--) {
        const Edge edge{{read_int(), read_int()}, {read_int(), read_int()}, read_int(), read_int()};
        if (int won = wins(edge.spare + allowance, edge.defenders); won > most) {
            best = edge;
            most = won;
        }
    }
    fprintf(stderr, "the best attack wins %d of %d\n", most, TRIALS);  // goes to the log

    printf(R"({"orders": {"objective": {"kind": "expand"}, "assessments": [)");
    int enemy = (you + 1) % SEATS;
    for (int i = 1; i < SEATS; i++) {
        const int seat = (you + i) % SEATS;
        if (i > 1) printf(", ");
        print_assessment(seat, grudges[seat]);
        if (grudges[seat] > grudges[enemy]) enemy = seat;
    }
    printf("], ");
    if (best) {
        printf(R"("reinforce": [{"cell": [%d, %d], "troops": %d}], )",
               best->from.q, best->from.r, allowance);
        printf(R"("attacks": [{"from": [%d, %d], "to": [%d, %d], "troops": %d}], )",
               best->from.q, best->from.r, best->to.q, best->to.r, best->spare + allowance);
    }
    if (grudges[enemy] > 0) {
        printf(R"("messages": [{"to": %d, "tone": "hostile", "text": "I am keeping count."}], )",
               enemy);
    }
    printf(R"("strategy": "One strong attack each round."}, "memory": [)");
    for (int seat = 0; seat < SEATS; seat++) printf("%s%d", seat ? ", " : "", grudges[seat]);
    printf("]}\n");
}
