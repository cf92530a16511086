// Sends the nearest ant to each enemy hill and food. The others walk straight on, to explore.
//
// To do better: avoid `foes`, remember enemy hills, and head for what has not been seen.
// The sandbox has no exceptions: what would throw ends the turn.

#include <optional>
#include <random>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "agon.h"

using Cell = int;  // row * cols + column

constexpr int REACH = 12;  // the most steps that an ant walks to a target

struct Ant {
    Cell cell;
    int heading;  // an index into "NESW"
};

struct Board {
    int rows = read_int(), cols = read_int();
    std::vector<bool> water;

    Board() {
        for (int runs = read_int(); runs > 0; runs--) {
            bool value = read_int();
            water.insert(water.end(), read_int(), value);
        }
    }

    Cell read_cell() const {
        int row = read_int();
        return row * cols + read_int();
    }

    Cell step(Cell cell, int heading) const {
        static constexpr int down[] = {-1, 0, 1, 0}, right[] = {0, 1, 0, -1};
        int row = (cell / cols + down[heading] + rows) % rows;
        return row * cols + (cell + right[heading] + cols) % cols;
    }

    // The idle ant with the shortest walk to the target, and its first heading.
    std::optional<Ant> nearest(Cell target, const std::unordered_map<Cell, Ant*>& idle) const {
        std::vector<std::pair<Cell, int>> queue{{target, 0}};
        std::unordered_set<Cell> reached{target};
        for (size_t i = 0; i < queue.size(); i++) {
            auto [cell, steps] = queue[i];
            for (int heading = 0; heading < 4; heading++) {
                Cell near = step(cell, heading);
                if (idle.count(near)) return Ant{near, (heading + 2) % 4};
                if (steps + 1 < REACH && !water[near] && reached.insert(near).second) {
                    queue.emplace_back(near, steps + 1);
                }
            }
        }
        return std::nullopt;
    }
};

// Reads the inputs in the order of agent.yaml, and ends stdout with the outputs.
int main() {
    std::mt19937 chance(random_seed());
    const double deadline = now_ms() + read_int() / 4.0;
    const Board board;
    std::vector<Ant> ants(read_int());
    std::unordered_map<Cell, Ant*> idle;
    std::unordered_set<Cell> taken;  // two ants on one cell both die, and food blocks a step
    for (Ant& ant : ants) {
        ant = {board.read_cell(), read_int()};
        if (ant.heading < 0 || chance() % 20 == 0) ant.heading = chance() % 4;
        idle[ant.cell] = &ant;
        taken.insert(ant.cell);
    }

    const int hills = read_int(), targets = hills + read_int();
    for (int i = 0; i < targets; i++) {
        Cell target = board.read_cell();
        if (i >= hills) taken.insert(target);
        if (now_ms() > deadline) continue;
        if (auto found = board.nearest(target, idle)) {
            *idle[found->cell] = *found;
            idle.erase(found->cell);
        }
    }
    fprintf(stderr, "%zu of %zu ants explore\n", idle.size(), ants.size());  // goes to the log

    std::string orders, headings;
    for (Ant& ant : ants) {
        char order = '-';
        const int first = ant.heading, side = chance() % 2 ? 1 : 3;
        for (int turn : {0, side, 4 - side, 2}) {
            ant.heading = (first + turn) % 4;
            Cell to = board.step(ant.cell, ant.heading);
            if (!board.water[to] && taken.insert(to).second) {
                taken.erase(ant.cell);
                order = "NESW"[ant.heading];
                break;
            }
        }
        const std::string comma = orders.empty() ? "" : ",";
        orders += comma + '"' + order + '"';
        headings += comma + std::to_string(ant.heading);
    }
    printf(R"({"orders": [%s], "ant_memory": [%s]})", orders.c_str(), headings.c_str());
}
